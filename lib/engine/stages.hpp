#pragma once

#include "engine/recipe.hpp"

#include <optional>

namespace climg::engine {

/// A plan in two parts, with an image between them that is kept whole.
///
/// Tiles are cut from the result, so a result of one pixel that draws on a whole input cannot be
/// tiled at all. But an image on the way there may be small enough to keep, and still have enough
/// pixels to cut into tiles: the column means of an image that is averaged to one value, say.
struct Stages {
    Planner first;  ///< Takes the plan's inputs, and makes the image to keep.
    Planner second; ///< Takes the plan's inputs and then that image, and makes the result.
    /// The share of all the pixels that the first part works on.
    double first_share;
};

/// Cuts after the first step that makes an image smaller, and at most `most_bytes` large. Nothing
/// if only the last step does.
std::optional<Stages> cut_in_two(const Planner& plan, std::size_t most_bytes);

} // namespace climg::engine
