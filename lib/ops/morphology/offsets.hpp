#pragma once

#include "reference/extremum.hpp"

#include <span>
#include <vector>

// A footprint as the offsets from an output pixel to the input pixels under it.

namespace climg::ops {

/// A box of offsets, from `first` to `last` inclusive.
struct Bounds {
    Zyx<Index> first = {};
    Zyx<Index> last = {};

    [[nodiscard]] Index size(std::size_t axis) const { return last[axis] - first[axis] + 1; }
    friend bool operator==(const Bounds&, const Bounds&) = default;
};

/// Offsets that follow each other along x.
struct Run {
    std::int32_t z = 0;
    std::int32_t y = 0;
    std::int32_t x = 0;
    std::int32_t length = 1;

    friend auto operator<=>(const Run&, const Run&) = default;
};

Bounds bounds_of(const Extremum& filter);
Bounds bounds_of(std::span<const Run> runs);

/// The size of a block or rectangle, as an int2 of x and y.
inline std::array<std::int32_t, 2> width_and_height(const Zyx<Index>& size) {
    return {static_cast<std::int32_t>(size[2]), static_cast<std::int32_t>(size[1])};
}

/// The same filter for an image in which x and another axis have changed places.
Extremum exchanged(Extremum filter, Axis axis);

/// The runs of a ball or mask, in ascending order.
std::vector<Run> runs_of(const Extremum& filter);

} // namespace climg::ops
