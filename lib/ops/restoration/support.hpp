#pragma once

#include "engine/recipe.hpp"

// What the operations of this family share.

namespace climg::restoration {

using engine::Node;
using engine::Planner;

/// The image itself, or float32 in place of a type that would call for doubles.
const Node& without_doubles(Planner& planner, const Node& image);

/// The mean of each volume of a float32 image, as one pixel.
const Node& add_mean(Planner& planner, const Node& image);

/// Throws InvalidArgument unless an image that accompanies another has one channel, or as many.
void check_channels(const Shape& companion, std::string_view name, const Shape& image);

} // namespace climg::restoration
