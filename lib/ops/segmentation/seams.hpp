#pragma once

#include "core/grid.hpp"
#include "engine/fold.hpp"
#include "reference/label.hpp"

// Joining the objects of blocks that were labelled apart.
//
// Each block is labelled with its seams (engine::with_seams), so it shares a plane with each block
// that it faces. Both have given the pixels of that plane a number, and these pairs of numbers are
// all that it takes to join their objects. A block reports only the pixels that do not follow from
// one that they touch to their left or above, and the same pixels qualify on both sides.

namespace climg::segmentation {

class Seams {
public:
    Seams(const Grid& blocks, const reference::Labelling& labelling)
        : blocks_(blocks), labelling_(labelling) {}

    /// What a block adds to the tally, which is a plain list of these. `numbers` are the labels of
    /// its window.
    [[nodiscard]] engine::Tally report(const Region& window,
                                       std::span<const std::uint32_t> numbers) const;

    /// Finds what each number of each block becomes: the object's label in the whole volume, or for
    /// holes whether it is filled. Throws InvalidArgument if there are too many objects.
    [[nodiscard]] engine::Tally join(const engine::Tally& reports) const;

    /// From that result, the table of the block that has this window.
    [[nodiscard]] std::vector<std::uint32_t> table(const engine::Tally& joined,
                                                   const Region& window) const;

private:
    /// Where a block lies in the grid.
    [[nodiscard]] Position place_of(const Region& window) const;
    [[nodiscard]] std::size_t number_of(const Position& place) const;

    Grid blocks_;
    reference::Labelling labelling_;
};

} // namespace climg::segmentation
