#pragma once

#include "ops/segmentation/support.hpp"

namespace climg::segmentation {

/// A value for some labels. All others get that of label 0.
class LabelValues {
public:
    /// The labels rise, and the first is 0. There is a value for each, which is cast to `type`.
    LabelValues(std::vector<std::uint32_t> labels, const std::vector<Scalar>& values,
                PixelType type);

    /// Empty if there is a value for each label from 0 on.
    [[nodiscard]] const std::vector<std::uint32_t>& labels() const { return labels_; }
    [[nodiscard]] const std::vector<std::byte>& values() const { return values_; }
    [[nodiscard]] std::size_t count() const { return values_.size() / width_; }

    [[nodiscard]] std::span<const std::byte> value_of(std::uint32_t label) const;

private:
    std::vector<std::uint32_t> labels_;
    std::vector<std::byte> values_;
    std::size_t width_;
};

/// Gives the values for the volume at a position, in Planner::stored() of the result's type.
using ValuesAt = std::function<std::shared_ptr<const LabelValues>(const Position&)>;

/// A step that replaces uint32 labels by their values.
const Node& add_look_up(Planner& planner, const Node& labels, PixelType type, ValuesAt values_at);

} // namespace climg::segmentation
