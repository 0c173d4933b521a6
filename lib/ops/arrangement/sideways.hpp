#pragma once

#include "engine/recipe.hpp"

// A CPU device's kernels work on vectors along x, of which a narrow image fills only a few lanes.
// So an operation lays such an image on its side, does its work with the axes exchanged, and turns
// the result back.

namespace climg::ops {

/// The axis that should change places with x, if any.
std::optional<Axis> better_than_x(const engine::Planner& planner, const Shape& shape);

/// An image with x and another axis exchanged. It keeps its voxel size, as if turned back.
const engine::Node& add_exchange(engine::Planner& planner, const engine::Node& input, Axis axis);

} // namespace climg::ops
