#pragma once

#include "core/axes.hpp"

#include <algorithm>
#include <cstdlib>

namespace climg {

/// Evenly spaced pixels of an image: along each axis, `shape` of them, from `first` on, `step`
/// apart. A step may be negative. A lattice is an image too, with indices of its own from 0.
struct Lattice {
    Shape shape = {};
    Position first = {};
    Position step = {1, 1, 1, 1, 1};

    /// Where a pixel of the lattice lies in the image.
    [[nodiscard]] Position place(Position at) const {
        for (const Axis axis : all_axes) {
            at[axis] = first[axis] + at[axis] * step[axis];
        }
        return at;
    }

    /// The smallest region of the image that holds a region of the lattice.
    [[nodiscard]] Region bounds(const Region& part) const {
        Region region{.origin = place(part.origin)};
        for (const Axis axis : all_axes) {
            const Index span = (part.shape[axis] - 1) * step[axis];
            region.origin[axis] += std::min<Index>(span, 0);
            region.shape[axis] = std::abs(span) + 1;
        }
        return region;
    }

    /// The lattice's strides, given the image's.
    [[nodiscard]] Strides strides(Strides image) const {
        for (const Axis axis : all_axes) {
            image[axis] *= step[axis];
        }
        return image;
    }

    friend bool operator==(const Lattice&, const Lattice&) = default;
};

} // namespace climg
