#pragma once

#include "core/window.hpp"
#include "reference/extremum.hpp"

#include <cstddef>

namespace climg::reference {

/// As extremum(), for a filter that has heights.
void extremum_with_heights(const Extremum& filter, const InputWindow& input,
                           const OutputWindow& output);

/// An upper bound on the bytes that it allocates.
std::size_t heights_scratch(const Extremum& filter, PixelType type, const Shape& output_tile);

} // namespace climg::reference
