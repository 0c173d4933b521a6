#pragma once

#include "ops/arguments.hpp"

#include <vector>

// The options by which a user describes a footprint, for every filter that takes one.

namespace climg::ops {

/// radius, footprint, size, mask and origin.
std::vector<Parameter> footprint_parameters();

/// Throws InvalidArgument unless exactly one of radius, size and mask is given.
Footprint footprint_from(const Arguments& arguments);

PerAxis<Index> origin_from(const Arguments& arguments);

} // namespace climg::ops
