#pragma once

#include "reference/extremum.hpp"

#include <compare>
#include <cstdint>
#include <vector>

// A footprint as offsets from the output pixel. Offsets that go round a small image many times are
// replaced by nearer ones that meet the same pixels, so the work is bounded by the image's size.

namespace climg::reference {

/// The offsets `first` to `first + length - 1` along one axis.
struct Stretch {
    Index first = 0;
    Index length = 1;
};

/// A stretch along x in one row of a footprint. Runs sort by length.
struct Run {
    std::int32_t length;
    std::int32_t z;
    std::int32_t y;
    std::int32_t x;

    // NOLINTNEXTLINE(modernize-use-nullptr): it takes the 0 of `a <=> b < 0` for a pointer.
    friend auto operator<=>(const Run&, const Run&) = default;
};

/// A box, or what bounds the runs of any other footprint.
Zyx<Stretch> bounds(const Extremum& filter, const Shape& image);

/// The runs of a ball or mask, sorted, each one once.
std::vector<Run> runs(const Extremum& filter, const Shape& image);

/// How many runs runs() makes room for.
std::size_t most_runs(const Extremum& filter);

} // namespace climg::reference
