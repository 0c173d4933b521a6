#pragma once

#include "engine/recipe.hpp"

// The steps before and after the sums of an exact mean: see cl_kernels/convolution/quotient.cl.

namespace climg::ops {

/// The high or the low 32 bits of a 64-bit integer. The high half keeps the sign.
std::int64_t half_of(const Scalar& pixel, bool high);
/// The same of each pixel, as int64.
const engine::Node& add_half(engine::Planner& planner, const engine::Node& image, bool high);

/// Sums over `count` pixels of `image`, divided and rounded to its type. For 64-bit pixels they are
/// the sums of the low halves, and then those of the high ones.
const engine::Node& add_quotient(engine::Planner& planner, engine::Nodes sums, Index count,
                                 const ImageInfo& image);

} // namespace climg::ops
