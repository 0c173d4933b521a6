#pragma once

#include "engine/recipe.hpp"

namespace climg::ops {

/// The first image's info, with the metadata that holds for all of them once they are joined along
/// an axis. Gives a notice where they disagree.
ImageInfo joined_metadata(engine::Planner& planner, Axis axis, engine::Nodes inputs);

} // namespace climg::ops
