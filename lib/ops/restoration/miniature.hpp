#pragma once

#include "ops/restoration/support.hpp"

// Registration works on miniatures of at most a million pixels, which bounds its memory. With that
// many, its error is still far below a tenth of a pixel of the original.

namespace climg::restoration {

/// How often each axis is halved.
Zyx<int> halvings_for(const Shape& image);

/// The smooth float32 image, with a mean of about 0, that stands for each volume.
const Node& add_miniature(Planner& planner, const Node& image);

} // namespace climg::restoration
