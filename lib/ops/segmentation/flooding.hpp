#pragma once

#include "ops/segmentation/support.hpp"
#include "reference/flood.hpp"

namespace climg::segmentation {

/// The state in which a flood ends. It is one step if there is room for a volume, and else a loop.
const Node& add_flood(Planner& planner, const reference::Flood& flood, const Node& state,
                      const Node& guide);

} // namespace climg::segmentation
