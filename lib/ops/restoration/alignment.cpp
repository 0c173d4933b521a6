#include "ops/restoration/alignment.hpp"

#include <algorithm>
#include <cmath>

// Newton's method finds the offset at which the difference between the two volumes has nothing left
// in common with the reference's slopes. It looks only at where they overlap, and so is not drawn
// towards 0, as the peak of a windowed correlation is. Each sum pairs the reference with the frame,
// whose noise is independent, and so noise adds no bias either.

namespace climg::restoration {
namespace {

using reference::Products;

/// The pixels at each end of an axis that the blur has mixed with the border.
Index margin_of(Index length) {
    return smoothing_for(length) > 0 ? 2 : 0;
}

/// The places that the spline can be read at, clear of those.
Index usable(Index length) {
    return length - 3 - 2 * margin_of(length);
}

Index farthest(Index length) {
    return can_move(length) ? std::min(length / 2, usable(length) - 1) : 0;
}

reference::Comparison comparison_at(const Shape& volume, const Zyx<double>& offset) {
    reference::Comparison comparison{.region = {.shape = volume}, .offset = offset};
    for (std::size_t i = 0; i < 3; ++i) {
        const Axis axis = spatial_axes[i];
        if (const Index length = volume[axis]; can_move(length)) {
            const auto whole = static_cast<Index>(std::floor(offset[i]));
            comparison.moves[i] = true;
            comparison.region.origin[axis] = 1 + margin_of(length) + std::max<Index>(-whole, 0);
            comparison.region.shape[axis] = usable(length) - std::abs(whole);
        }
    }
    return comparison;
}

/// What the sums of one comparison say.
class Likeness {
public:
    /// Whatever is constant over the region, or rises evenly across it, is taken out of every
    /// quantity. Uneven light stays where it is, and that is how it shows in the difference.
    explicit Likeness(const Products& products) : products_(products) {
        for (std::size_t a = 0; a < Products::quantities; ++a) {
            for (std::size_t b = 0; b < Products::quantities; ++b) {
                covariances_[a][b] = products.of(a, b);
            }
        }
        for (std::size_t trend = Products::one; trend < Products::quantities; ++trend) {
            const auto with_trend = covariances_[trend];
            for (std::size_t a = 0; a < Products::quantities && with_trend[trend] > 0; ++a) {
                for (std::size_t b = 0; b < Products::quantities; ++b) {
                    covariances_[a][b] -= with_trend[a] * with_trend[b] / with_trend[trend];
                }
            }
        }
    }

    /// How many standard deviations the slopes along some axes agree by, beyond what noise would.
    [[nodiscard]] double significance(const Zyx<bool>& axes, double samples) const {
        double both = 0;
        double of_reference = 0;
        double of_frame = 0;
        for (std::size_t i = 0; i < 3; ++i) {
            if (axes[i]) {
                both += covariance(Products::reference_slope + i, Products::frame_slope + i);
                of_reference += variance(Products::reference_slope + i);
                of_frame += variance(Products::frame_slope + i);
            }
        }
        if (!(of_reference > 0 && of_frame > 0)) {
            return 0;
        }
        // Fisher's transformation.
        const double correlation = std::clamp(both / std::sqrt(of_reference * of_frame), 0.0, 1.0);
        const auto slopes = static_cast<double>(std::count(axes.begin(), axes.end(), true));
        return std::atanh(correlation) * std::sqrt(slopes * samples);
    }

    /// Newton's step along some axes. The frame may be brighter or darker than the reference.
    [[nodiscard]] Zyx<double> step(const Zyx<bool>& axes) const {
        const double gain = std::sqrt(variance(Products::frame) / variance(Products::reference));
        Zyx<std::array<double, 4>> rows{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
        for (std::size_t i = 0; i < 3; ++i) {
            if (const std::size_t slope = Products::reference_slope + i; axes[i]) {
                for (std::size_t j = 0; j < 3; ++j) {
                    rows[i][j] = covariance(slope, Products::frame_slope + j);
                }
                rows[i][i] *= 1.01; // Or nothing would hold it back along oblique stripes.
                rows[i][3] = gain * covariance(slope, Products::reference) -
                             covariance(slope, Products::frame);
            }
        }
        for (std::size_t pivot = 0; pivot < 3; ++pivot) {
            for (std::size_t i = 0; i < 3; ++i) {
                const double factor = i == pivot ? 0 : rows[i][pivot] / rows[pivot][pivot];
                for (std::size_t j = 0; j < 4; ++j) {
                    rows[i][j] -= factor * rows[pivot][j];
                }
            }
        }
        Zyx<double> step{};
        for (std::size_t i = 0; i < 3; ++i) {
            // The slopes say nothing of what lies further off than the features are wide.
            const double width =
                std::sqrt(variance(Products::reference) / variance(Products::reference_slope + i));
            const double longest = std::clamp(width / 2, 1.0, 8.0);
            step[i] = std::clamp(rows[i][3] / rows[i][i], -longest, longest);
        }
        return step;
    }

private:
    [[nodiscard]] double covariance(std::size_t a, std::size_t b) const {
        return covariances_[a][b];
    }

    /// 0 if it is only the rounding of the sums.
    [[nodiscard]] double variance(std::size_t a) const {
        return covariance(a, a) > 1e-4 * products_.of(a, a) ? covariance(a, a) : 0;
    }

    Products products_;
    std::array<std::array<double, Products::quantities>, Products::quantities> covariances_{};
};

/// The independent samples that a comparison has along some axes. Neighbours are alike after a
/// blur.
double samples_along(const Zyx<bool>& axes, const Shape& region, const Shape& volume) {
    double samples = 1;
    for (std::size_t i = 0; i < 3; ++i) {
        const double pixels_each = smoothing_for(extents(volume)[i]) > 0 ? 2.5 : 1.4;
        samples *= axes[i] ? static_cast<double>(extents(region)[i]) / pixels_each : 1;
    }
    return samples;
}

/// The search from one rough offset.
struct Search {
    Zyx<double> offset = {};
    Zyx<bool> is_known = {};
    double significance = 0;

    Search(const Shape& volume, const Zyx<Index>& start, const Compare& compare) {
        constexpr int most_steps = 30;
        // The step after one this small would be far smaller still.
        constexpr double settled = 0.01;
        constexpr double lost = 0.25;
        for (std::size_t i = 0; i < 3; ++i) {
            offset[i] = within_reach(static_cast<double>(start[i]), extents(volume)[i]);
        }
        Zyx<double> step{};
        double moved = HUGE_VAL;
        for (int steps = 0; steps < most_steps && moved > settled; ++steps) {
            const reference::Comparison comparison = comparison_at(volume, offset);
            const Likeness likeness(compare(comparison));
            judge(likeness, comparison, volume);
            step = likeness.step(is_known);
            moved = 0;
            for (std::size_t i = 0; i < 3; ++i) {
                is_known[i] = is_known[i] && std::isfinite(step[i]);
                const double next =
                    is_known[i] ? within_reach(offset[i] + step[i], extents(volume)[i]) : 0;
                moved = std::max(moved, std::abs(next - std::exchange(offset[i], next)));
            }
        }
        // It has run out of steps, or up against the farthest offset.
        for (std::size_t i = 0; i < 3; ++i) {
            if (is_known[i] && std::abs(step[i]) > lost) {
                is_known[i] = false;
                offset[i] = significance = 0;
            }
        }
    }

private:
    static double within_reach(double offset, Index length) {
        const auto limit = static_cast<double>(farthest(length));
        return std::clamp(offset, -limit, limit);
    }

    /// Decides along which axes the offset can be told.
    void judge(const Likeness& likeness, const reference::Comparison& comparison,
               const Shape& volume) {
        const Shape& region = comparison.region.shape;
        const double samples = samples_along(comparison.moves, region, volume);
        for (std::size_t i = 0; i < 3; ++i) {
            Zyx<bool> alone{};
            alone[i] = comparison.moves[i];
            is_known[i] = likeness.significance(alone, samples) > 4.5;
        }
        // A stripe is one sample however long it is, as the noise of a camera's rows shows.
        significance = likeness.significance(is_known, samples_along(is_known, region, volume));
        // The best of a million offsets in pure noise reaches 5.
        if (!(significance > 6.5)) {
            is_known = {};
            significance = 0;
        }
    }
};

} // namespace

Index least_overlap(Index length) {
    return can_move(length) ? usable(length) - farthest(length) : length;
}

Alignment align(const Shape& volume, std::span<const Zyx<Index>> rough_offsets,
                const Compare& compare) {
    Search best(volume, rough_offsets.front(), compare);
    for (const Zyx<Index>& start : rough_offsets.subspan(1)) {
        const auto is_near = [](Index rough, double found) {
            return std::abs(static_cast<double>(rough) - found) <= 1;
        };
        if (!std::equal(start.begin(), start.end(), best.offset.begin(), is_near)) {
            const Search other(volume, start, compare);
            best = other.significance > best.significance ? other : best;
        }
    }
    Alignment found{.offset = best.offset};
    for (std::size_t i = 0; i < 3; ++i) {
        found.is_unknown[i] = can_move(extents(volume)[i]) && !best.is_known[i] ? 1 : 0;
    }
    return found;
}

} // namespace climg::restoration
