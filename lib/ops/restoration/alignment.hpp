#pragma once

#include "reference/likeness.hpp"

#include <functional>
#include <span>

// From a rough offset between two volumes to a precise one. The volumes may be on a device: this
// sees only sums over their pixels.

namespace climg::restoration {

/// Whether an axis is long enough for an offset along it to be found.
constexpr bool can_move(Index length) {
    return length >= 5;
}

/// The sigma by which the volumes must have been blurred along an axis. A short one is left alone,
/// since the border would reach most of its pixels.
constexpr double smoothing_for(Index length) {
    return length >= 24 ? 1 : 0;
}

/// However far a volume moves, the part that is compared is at least this long.
Index least_overlap(Index length);

struct Alignment {
    Zyx<double> offset = {}; ///< From a place in the reference to the same thing in the frame.
    /// Along which axes the two had too little in common to tell, as 0 or 1. The offset is 0 there.
    Zyx<Index> is_unknown = {};
};

using Compare = std::function<reference::Products(const reference::Comparison&)>;

/// Refines each of the rough offsets, and gives the one that fits best in the end.
Alignment align(const Shape& volume, std::span<const Zyx<Index>> rough_offsets,
                const Compare& compare);

} // namespace climg::restoration
