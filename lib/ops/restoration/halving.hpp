#pragma once

#include "ops/restoration/support.hpp"

namespace climg::restoration {

/// A hot pixel stays where it is, and can outweigh a dim sample. In the result, no pixel is
/// brighter than all four of its neighbours in a slice.
const Node& add_despeckling(Planner& planner, const Node& image);

/// Blurs along some axes, and keeps every second pixel there, as float32. It may despeckle first.
const Node& add_halving(Planner& planner, const Node& image, const Zyx<bool>& axes,
                        bool despeckles);

} // namespace climg::restoration
