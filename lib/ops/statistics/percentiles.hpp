#pragma once

#include "ops/statistics/counting.hpp"

namespace climg::statistics {

/// Throws InvalidArgument unless each is from 0 to 100.
void check_percentiles(const std::vector<double>& percents);

/// Exact percentiles, from bins that each have one key.
std::vector<double> percentiles_of(const Bins& bins, const std::vector<double>& percents,
                                   const Keys& keys);

struct Percentiles {
    std::vector<double> percents = {};
    KeyRange among = {}; ///< Other pixels are skipped.
    bool pools_frames = false;
};

/// Adds a fold for every 16 bits of a pixel. The last one's result is a double for each percent:
/// NaN if there are no pixels.
std::shared_ptr<const engine::Finding>
add_percentiles(engine::Planner& planner, const engine::Node& input, const Percentiles& wanted);

} // namespace climg::statistics
