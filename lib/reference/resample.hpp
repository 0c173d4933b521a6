#pragma once

#include "core/window.hpp"
#include "reference/resampling.hpp"

#include <cstddef>

// Geometry on the CPU, interpolated in double.

namespace climg::reference {

/// The output's type is the input's, float32 or float64. On each axis the input must hold the
/// pixels within resample_margin() of the coordinates, after the border has folded them into the
/// image, and at least one pixel.
///
/// A field (see reference/field.hpp) replaces the last rows of the map. Its window has all of its
/// channels, and is the output's along the other axes, except where the field has length 1.
void resample(const Resampling& resampling, const InputWindow& input, const OutputWindow& output,
              const InputWindow* field = nullptr);

/// How far a tile must reach below the floor of its lowest coordinate and above the ceiling of its
/// highest, on one axis (0 is z). This covers the taps and the prefilter, but not `plane_shear`.
Index resample_margin(const Resampling& resampling, std::size_t axis);

/// An upper bound on the bytes that resample() allocates.
std::size_t resample_scratch(const Resampling& resampling, const Shape& input_tile,
                             const Shape& output_tile);

} // namespace climg::reference
