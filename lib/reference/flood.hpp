#pragma once

#include <climg/image.hpp>

#include <cstdint>

namespace climg::reference {

/// A flood lowers each pixel's *state* to the least that a neighbour offers, until nothing changes.
/// A second image, the *guide*, limits the offers. The end is the same in any order.
enum class FloodRule {
    /// A neighbour offers its state, but not less than the pixel's guide. Both have one type.
    levels,
    /// One with an equal guide offers its uint32 state plus 1. Nothing enters a `barred` pixel.
    steps,
    /// One with an equal guide offers its uint8 state.
    plateaus,
    /// The one whose number the uint8 guide holds offers its uint32 state, in which 0 is highest.
    labels,
};

inline constexpr std::uint32_t unreached = 0xfffffffe;
inline constexpr std::uint32_t barred = 0xffffffff;

struct Flood {
    FloodRule rule = FloodRule::levels;
    int connectivity = 1;
    bool rises = false; ///< Turns levels upside down. NaN still is what all else replaces.
};

/// Floods each volume, from whatever state it has, in O(n log n).
void flood(const Flood& flood, const ConstImageView& guide, const ImageView& state);

} // namespace climg::reference
