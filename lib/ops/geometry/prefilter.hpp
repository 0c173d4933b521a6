#pragma once

#include "engine/recipe.hpp"

namespace climg::ops {

/// Turns these axes in turn into the coefficients of a spline of order 2 to 5, on the device. The
/// exact filter is a recursion; this one is cut off where its taps no longer matter, so that tiles
/// agree. If `padded`, each axis first grows by Resampling::padding at each end, as it does in
/// SciPy's transforms under `nearest` and `grid_constant`. The result has the type `real`.
const engine::Node& add_prefilter(engine::Planner& planner, const engine::Node& input,
                                  std::span<const Axis> axes, int order, Border border, bool padded,
                                  const Scalar& fill, PixelType real);

} // namespace climg::ops
