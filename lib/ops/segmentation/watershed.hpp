#pragma once

#include "ops/segmentation/support.hpp"

namespace climg::segmentation {

/// uint8 1 on every pixel or plateau that has only lower neighbours, or none at all.
const Node& add_summits(Planner& planner, int connectivity, const Node& image);

/// The watershed of a flat landscape: uint32 markers grow evenly within a mask.
const Node& add_growth(Planner& planner, int connectivity, const Node& markers, const Node& mask);

} // namespace climg::segmentation
