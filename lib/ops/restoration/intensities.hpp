#pragma once

#include "ops/restoration/support.hpp"

namespace climg::restoration {

struct IntensityCheck {
    std::string name = {};    ///< For messages: "the PSF".
    bool needs_light = false; ///< Whether every volume must have a pixel above 0.
};

/// The least and the greatest pixel of the volume at a place. Only later steps may ask.
using Extremes = std::function<std::array<double, 2>(const Position& at)>;

/// Adds a fold that throws InvalidArgument unless the pixels can be amounts of light. Negative ones
/// get a notice that they count as 0.
Extremes add_intensity_check(Planner& planner, const Node& image, const IntensityCheck& check);

} // namespace climg::restoration
