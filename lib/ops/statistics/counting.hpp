#pragma once

#include "engine/recipe.hpp"
#include "ops/statistics/keys.hpp"
#include "reference/count.hpp"

namespace climg::statistics {

using reference::Binning;

/// A bin that is not empty.
struct Bin {
    Key at = 0; ///< Its number where the binning has edges, and otherwise its first key.
    std::uint64_t count = 0;
};

/// In rising order.
using Bins = std::vector<Bin>;

/// Adds a bin after the others, or to the last if it is the same one.
inline void append(Bins& bins, const Bin& bin) {
    if (bins.empty() || bins.back().at != bin.at) {
        bins.push_back({bin.at});
    }
    bins.back().count += bin.count;
}

/// A fold that counts the pixels of each volume into bins.
struct Counting {
    /// The bins of a volume, which may depend on earlier findings. If there are several binnings,
    /// they are in rising order and have no edges.
    std::function<std::vector<Binning>(const Position& at)> binnings = {};
    std::size_t most_bins = 0; ///< Of one binning.
    bool has_edges = false;
    bool counts_all = false; ///< Every pixel lies in a bin, so `conclude` gets at least one.
    bool pools_frames = false;
    std::function<engine::Tally(const Bins&, const Position& at)> conclude = {};
};

/// A bin for each value, where Keys::are_few().
Counting every_value(const Keys& keys);

std::shared_ptr<const engine::Finding> add_counting(engine::Planner& planner,
                                                    const engine::Node& input, Counting counting);

} // namespace climg::statistics
