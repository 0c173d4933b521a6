#pragma once

#include "core/lattice.hpp"
#include "engine/recipe.hpp"

// What the operations of this family share.

namespace climg::ops {

/// The voxel size along z, y or x. Null for t and c.
std::optional<double>* size_along(Spacing& spacing, Axis axis);

/// For each axis of a result, the axis of its input that it was.
using AxisOrder = std::array<Axis, 5>;

/// The step that copies a lattice of its input, with the lattice's axes put in `order`.
engine::Step pick_step(const engine::Planner& planner, const engine::Node& input,
                       const Lattice& lattice, const AxisOrder& order, ImageInfo output);

} // namespace climg::ops
