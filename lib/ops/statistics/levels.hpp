#pragma once

#include "ops/statistics/counting.hpp"

#include <climg/threshold.hpp>

// The methods that choose a threshold from a histogram. Here a bin is known by its number. The
// first is number 0, and there are at least two. Those numbers, summed over all pixels, must fit in
// 64 bits, which they do for a volume of up to 2^44 pixels.

namespace climg::statistics {

/// The last bin of the background, which may be an empty one. Not for Li's method.
std::uint64_t last_background_bin(ThresholdMethod method, const Bins& bins);

/// Li's level, where a bin's number is its pixels' value. It iterates until the level moves by no
/// more than `tolerance`.
double li_level(const Bins& bins, double tolerance);

} // namespace climg::statistics
