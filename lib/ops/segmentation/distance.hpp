#pragma once

#include "ops/segmentation/support.hpp"

namespace climg::segmentation {

/// Distance, for voxels with these sides. An axis whose side is 0 takes no part.
const Node& add_distance(Planner& planner, const Zyx<double>& sides, const Node& mask,
                         PixelType type = PixelType::float32);

} // namespace climg::segmentation
