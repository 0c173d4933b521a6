#pragma once

#include "engine/recipe.hpp"

#include <optional>

namespace climg::engine {

/// For each node of a plan, the window that one tile of the result needs, if it needs any.
using Windows = std::vector<std::optional<Region>>;

/// The same region of an image, but index 0 along the axes where that has length 1.
Region broadcast(Region region, const Shape& image);

/// Step::needs, or its default.
Region needed(const Step& step, std::size_t input, const Region& output);

/// Walks a plan backwards from a tile of its result.
Windows windows_for(const Planner& plan, const Region& tile);

/// Whether tiles that differ only in their place along t, or along c, have windows of the same
/// sizes. They may not if a step joins images along that axis, reverses it or swaps it for another.
bool is_uniform_along(const Planner& plan, Axis axis);

} // namespace climg::engine
