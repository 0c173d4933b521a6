#pragma once

#include "ops/segmentation/support.hpp"
#include "reference/look_around.hpp"

namespace climg::segmentation {

/// A step that gives each pixel a value from those that touch it, in one image or two.
const Node& add_look(Planner& planner, reference::Look look, int connectivity,
                     std::vector<const Node*> inputs);

} // namespace climg::segmentation
