#pragma once

#include "core/axes.hpp"

#include <cstdint>

namespace climg::segmentation {

/// Squared distances as whole numbers, which no device rounds. An offset d has the *cost*
/// Σ weight · d², and the length unit · √cost.
struct Metric {
    /// For voxels with these sides, of which an axis that does not count has none. The weights are
    /// exact where the sides are small multiples of one length, and else as fine as they can be
    /// while the offset `longest` costs less than 2^bits. Throws InvalidArgument if it cannot.
    Metric(const Zyx<double>& sides, const Zyx<Index>& longest, int bits);

    [[nodiscard]] std::uint64_t cost(const Zyx<Index>& offset) const;

    Zyx<std::uint64_t> weights = {};
    double unit = 1;
};

} // namespace climg::segmentation
