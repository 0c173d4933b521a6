#pragma once

#include "core/window.hpp"
#include "reference/stencil.hpp"

#include <climg/border.hpp>

#include <cstddef>
#include <span>

namespace climg::reference {

/// Filters along one spatial axis, in the type `real`. The weight at index size / 2 is that of the
/// pixel at offset `shift`. The input must hold its neighbours, after the border has folded them
/// into the image.
void convolve(Axis axis, std::span<const double> weights, Index shift, Border border,
              const Scalar& fill, const InputWindow& input, const OutputWindow& output,
              PixelType real);

/// The same for a box of weights, of which those that are 0 are skipped.
void convolve(const Stencil& stencil, Border border, const Scalar& fill, const InputWindow& input,
              const OutputWindow& output, PixelType real);

/// Upper bounds on the bytes that those allocate.
std::size_t convolve_scratch(Axis axis, Index radius, const Shape& output_tile);
std::size_t convolve_scratch(const Stencil& stencil, const Shape& output_tile);

} // namespace climg::reference
