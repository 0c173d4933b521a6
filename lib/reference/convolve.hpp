#pragma once

#include "core/window.hpp"

#include <climg/border.hpp>

#include <cstddef>
#include <span>

namespace climg::reference {

/// Filters along one spatial axis, in the type `real`. The middle weight is that of the pixel
/// itself. The input must hold its neighbours, after the border has folded them into the image.
void convolve(Axis axis, std::span<const double> weights, Border border, double fill,
              const InputWindow& input, const OutputWindow& output,
              PixelType real = PixelType::float64);

/// An upper bound on the bytes that convolve() allocates.
std::size_t convolve_scratch(Axis axis, Index radius, const Shape& output_tile);

} // namespace climg::reference
