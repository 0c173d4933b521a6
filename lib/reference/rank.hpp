#pragma once

#include "core/window.hpp"
#include "reference/extremum.hpp"

#include <cstddef>

// Medians and other percentiles of each pixel's neighbours, on the CPU.

namespace climg::reference {

/// Which of `count` values is a percentile, counting from 0 at the least. This is SciPy's rule.
Index rank_of(double percent, Index count);

/// Only the footprint, the border and the fill of `filter` count. The input must hold every pixel
/// that the footprint reaches from the output, after the border has folded it into the image.
void percentile(const Extremum& filter, double percent, const InputWindow& input,
                const OutputWindow& output);

/// An upper bound on the bytes that percentile() allocates.
std::size_t percentile_scratch(const Extremum& filter, const Shape& output_tile);

} // namespace climg::reference
