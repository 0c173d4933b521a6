#pragma once

#include "engine/recipe.hpp"
#include "reference/project.hpp"

namespace climg::ops {

/// The step of a projection, or of a part of one.
struct Reducing {
    reference::Projection projection = {};
    PixelType real = PixelType::float32; ///< That a device adds in.
    /// Which indices along the axis it takes of its first input.
    Index first = 0;
    Index count = 1;
    ImageInfo output = {};
};

/// `earlier`, if not null, is the state to start from.
engine::Step reducing_step(const engine::Planner& planner, const Reducing& reducing,
                           const engine::Node& input, const engine::Node* earlier = nullptr);

} // namespace climg::ops
