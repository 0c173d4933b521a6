#pragma once

#include "engine/recipe.hpp"

namespace climg::ops {

/// The pixel at a place. It is asked for when the plan runs, so it may read what folds have found.
using PixelAt = std::function<double(const Position& at)>;

/// A small float32 image that the host works out, such as a kernel or a number for each frame.
const engine::Node& add_given(engine::Planner& planner, ImageInfo info, const PixelAt& pixel_at);

} // namespace climg::ops
