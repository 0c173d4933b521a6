#pragma once

#include "ops/segmentation/support.hpp"
#include "reference/records.hpp"

namespace climg::segmentation {

/// The objects of each volume, once the plan's folds have run.
struct Objects {
    reference::Layout layout;
    std::shared_ptr<const engine::Finding> records;
    /// Of the intensities' terms in a volume: see reference::Survey.
    std::function<int(const Position&)> exponent;

    /// By rising label.
    [[nodiscard]] std::vector<reference::Record> in(const Position& volume) const;

    [[nodiscard]] Index voxels(const reference::Record& object) const {
        return static_cast<Index>(object.number(layout.count, 2));
    }
    /// These need the box. `axis` counts z, y and x.
    [[nodiscard]] Index start(const reference::Record& object, int axis) const {
        return ~object.word(layout.box + 2 * axis);
    }
    [[nodiscard]] Index stop(const reference::Record& object, int axis) const {
        return Index{object.word(layout.box + 2 * axis + 1)} + 1;
    }
    /// An axis of length 1 has no border.
    [[nodiscard]] bool touches_border(const reference::Record& object, const Shape& image) const;
};

/// The folds that find these features. `intensities` has the shape of the labels, and is null
/// unless a feature needs it. Labels of any integer type are checked on the way.
Objects add_measuring(Planner& planner, const reference::Features& features, const Node& labels,
                      const Node* intensities = nullptr);

} // namespace climg::segmentation
