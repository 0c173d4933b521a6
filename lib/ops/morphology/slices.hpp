#pragma once

#include "ops/morphology/offsets.hpp"

#include <string>

namespace climg::ops {

/// A footprint as the distinct slices among its planes, with its first offset moved to 0. So one
/// that is mirrored or moved, but has the same shape, gives the same code.
class Slices {
public:
    /// The runs are in ascending order.
    explicit Slices(std::vector<Run> runs);

    [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }
    [[nodiscard]] Index size(std::size_t axis) const { return size_[axis]; }

    [[nodiscard]] std::size_t count() const { return distinct_.size(); }
    [[nodiscard]] std::span<const Run> operator[](std::size_t slice) const {
        return std::span(runs_).subspan(distinct_[slice].first, distinct_[slice].second);
    }
    [[nodiscard]] std::size_t in_plane(Index z) const {
        return in_plane_[static_cast<std::size_t>(z)];
    }

    /// An upper bound on the keys that march.cl reads from a plane to make so many rows.
    [[nodiscard]] Index loads(Index rows) const;
    /// And on the comparisons that it makes.
    [[nodiscard]] Index comparisons(Index rows) const { return loads(rows) + folds_ * rows; }

private:
    std::vector<Run> runs_;
    Zyx<Index> size_ = {};
    std::vector<std::pair<std::size_t, std::size_t>> distinct_; ///< First run, and how many.
    std::vector<std::size_t> in_plane_;
    Index folds_ = 0;
    Index pixels_ = 0;
    bool concentric_ = true;
};

/// The macros DECLARE_PENDING and VISIT_PLANE of cl_kernels/morphology/march.cl. They are straight
/// code in which rows share their runs, or if `looped`, loops over the list RINGS.
std::string write_march(const Slices& slices, Index rows, bool looped);

} // namespace climg::ops
