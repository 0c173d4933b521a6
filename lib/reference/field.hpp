#pragma once

#include "core/window.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>

// A *field* is an image that holds, for each pixel of a warp's output, a place in its input. Each
// axis has a channel.

namespace climg::reference {

/// Reads the coordinates from `first` on along x, clipped to Resampling::max_coordinate. `first` is
/// a place within the view.
void read_field(const ConstImageView& field, const Position& first, std::span<double> coordinates);

/// The pixels between which some coordinates lie. It runs backwards if there are none.
struct Between {
    std::int32_t first = std::numeric_limits<std::int32_t>::max();
    std::int32_t last = std::numeric_limits<std::int32_t>::min();

    [[nodiscard]] bool empty() const { return first > last; }

    void include(const Between& other) {
        first = std::min(first, other.first);
        last = std::max(last, other.last);
    }
};

/// Of the coordinates in one volume that are neither NaN, nor a pixel or more beyond `limits`.
Between range_of(const ConstImageView& field, const Between& limits);

} // namespace climg::reference
