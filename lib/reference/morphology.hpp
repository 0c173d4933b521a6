#pragma once

#include "core/window.hpp"
#include "reference/extremum.hpp"

#include <cstddef>

// Morphology on the CPU, in the pixel's own type.

namespace climg::reference {

/// The input must hold every pixel that the footprint reaches from the output, after the border
/// has folded it into the image.
void extremum(const Extremum& filter, const InputWindow& input, const OutputWindow& output);

/// An upper bound on the bytes that extremum() allocates.
std::size_t extremum_scratch(const Extremum& filter, PixelType type, const Shape& whole,
                             const Shape& output_tile);

/// a - b, saturating. The three windows may have different origins.
void subtract(const InputWindow& a, const InputWindow& b, const OutputWindow& output);

} // namespace climg::reference
