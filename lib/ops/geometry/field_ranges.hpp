#pragma once

#include "core/grid.hpp"
#include "engine/recipe.hpp"
#include "reference/field.hpp"

#include <optional>

namespace climg::ops {

/// Where each part of a field (see reference/field.hpp) points to, in any of its frames. A fold
/// finds the range of each channel in each *cell* of a coarse grid.
class FieldRanges {
public:
    /// Knows nothing, and needs no fold.
    FieldRanges() = default;

    /// There are limits for each channel: see reference::range_of().
    FieldRanges(engine::Planner& planner, const engine::Node& field,
                const std::vector<reference::Between>& limits);

    /// A range that holds those of a region's pixels. Unknown until the fold has run.
    [[nodiscard]] std::optional<reference::Between> of(const Region& region, Index channel) const;

private:
    Grid cells_;
    std::shared_ptr<const engine::Finding> finding_;
};

} // namespace climg::ops
