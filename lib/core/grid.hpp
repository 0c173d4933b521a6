#pragma once

#include "core/axes.hpp"

#include <algorithm>

namespace climg {

/// An image cut into equal blocks, which are smaller at its far edges.
struct Grid {
    Shape whole = {};
    Shape block = {};

    [[nodiscard]] Index count(Axis axis) const { return divide_up(whole[axis], block[axis]); }

    [[nodiscard]] Index count() const {
        return count(Axis::t) * count(Axis::c) * count(Axis::z) * count(Axis::y) * count(Axis::x);
    }

    /// Blocks are numbered in the order of their first pixels.
    Region operator[](Index number) const {
        Region region;
        for (Axis axis : innermost_first) {
            region.origin[axis] = number % count(axis) * block[axis];
            region.shape[axis] = std::min(block[axis], whole[axis] - region.origin[axis]);
            number /= count(axis);
        }
        return region;
    }

    /// The blocks that a region touches, as a region whose pixels are blocks.
    [[nodiscard]] Region under(const Region& region) const {
        Region blocks;
        for (const Axis axis : all_axes) {
            blocks.origin[axis] = region.origin[axis] / block[axis];
            blocks.shape[axis] = divide_up(region.origin[axis] + region.shape[axis], block[axis]) -
                                 blocks.origin[axis];
        }
        return blocks;
    }
};

/// The largest blocks of at most `pixels` that are contiguous in a dense image.
inline Grid contiguous_blocks(const Shape& whole, Index pixels) {
    Grid grid{.whole = whole};
    for (Axis axis : innermost_first) {
        grid.block[axis] = std::clamp<Index>(pixels, 1, whole[axis]);
        pixels /= whole[axis];
    }
    return grid;
}

/// Calls `visit` for each of the contiguous blocks of a region, in order.
template <class Visit> void for_each_contiguous(const Region& region, Index pixels, Visit visit) {
    const Grid parts = contiguous_blocks(region.shape, pixels);
    for (Index number = 0; number < parts.count(); ++number) {
        Region part = parts[number];
        part.origin = part.origin + region.origin;
        visit(part);
    }
}

/// As for_each_contiguous(), but parts end only where the region or a block of the grid does. A
/// part has more than `pixels` only if one block has.
template <class Visit>
void for_each_batch(const Grid& grid, const Region& region, Index pixels, Visit visit) {
    for_each_contiguous(grid.under(region), pixels / grid.block.pixels(), [&](Region part) {
        for (const Axis axis : all_axes) {
            const Index end = std::min((part.origin[axis] + part.shape[axis]) * grid.block[axis],
                                       region.origin[axis] + region.shape[axis]);
            part.origin[axis] = std::max(part.origin[axis] * grid.block[axis], region.origin[axis]);
            part.shape[axis] = end - part.origin[axis];
        }
        visit(part);
    });
}

/// One frame of one channel.
inline Shape volume_of(const Shape& image) {
    return {.z = image.z, .y = image.y, .x = image.x};
}

/// The parts of a region that each lie in one frame and channel, in order.
inline std::vector<Region> volumes_in(const Region& region) {
    std::vector<Region> volumes;
    for_each_contiguous(region, volume_of(region.shape).pixels(),
                        [&](const Region& volume) { volumes.push_back(volume); });
    return volumes;
}

} // namespace climg
