#pragma once

#include "core/axes.hpp"

#include <cstdint>
#include <span>
#include <string>

namespace climg::ops {

/// Writes the macro NETWORK of cl_kernels/rank/network.cl. It selects a rank among `cells`, for
/// each of `rows` outputs down a column. The cells lie in a box of that `height`.
std::string write_network(std::span<const Zyx<std::int32_t>> cells, Index height, Index rank,
                          Index rows);

} // namespace climg::ops
