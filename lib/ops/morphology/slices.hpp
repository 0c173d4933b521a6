#pragma once

#include "device/program.hpp"
#include "ops/morphology/offsets.hpp"

#include <memory>

namespace climg::ops {

/// A footprint as the distinct slices among its planes, with its first offset moved to 0. So one
/// that is mirrored or moved, but has the same shape, gives the same code.
class Slices {
public:
    /// The runs are in ascending order. Those of one plane may be `transposed`, to a slice a row.
    Slices(std::vector<Run> runs, bool transposed);

    [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }
    [[nodiscard]] Index size(std::size_t axis) const { return size_[axis]; }

    /// Whether all runs have the same middle, as a ball's do, so that each grows out of a shorter.
    [[nodiscard]] bool concentric() const { return concentric_; }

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

/// How a work-item of march.cl goes through a plane.
struct Visit {
    Index rows = 1;
    Index columns = 1; ///< 1 or 2.
    Index span = 1;    ///< More than 1 only with one column.
    Index ways = 2;    ///< How many keys one instruction compares.
    /// Whether it loops over the list RINGS, instead of straight code in which outputs share runs.
    bool looped = false;

    [[nodiscard]] Index outputs() const { return rows * columns; }
};

/// Gives a program the macros FOR_PENDING and VISIT_PLANE of cl_kernels/morphology/march.cl.
void generate_march(device::Program& program, const std::shared_ptr<const Slices>& slices,
                    const Visit& visit);

} // namespace climg::ops
