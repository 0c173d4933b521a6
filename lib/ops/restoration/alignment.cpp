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
    explicit Likeness(const Products& products) : products_(products) {}

    /// How many standard deviations the slopes along some axes agree by, beyond what noise would.
    [[nodiscard]] double significance(const Zyx<bool>& axes, double pixels_per_sample) const {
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
        return std::atanh(correlation) * std::sqrt(slopes * pixels() / pixels_per_sample);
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
        return {rows[0][3] / rows[0][0], rows[1][3] / rows[1][1], rows[2][3] / rows[2][2]};
    }

private:
    [[nodiscard]] double pixels() const { return products_.of(Products::one, Products::one); }

    [[nodiscard]] double covariance(std::size_t a, std::size_t b) const {
        return products_.of(a, b) -
               products_.of(a, Products::one) * products_.of(b, Products::one) / pixels();
    }

    /// 0 if it is only the rounding of the sums.
    [[nodiscard]] double variance(std::size_t a) const {
        return covariance(a, a) > 1e-4 * products_.of(a, a) ? covariance(a, a) : 0;
    }

    Products products_;
};

/// The axes along which the offset can be told.
Zyx<bool> telling_axes(const Likeness& likeness, const Shape& volume, const Zyx<bool>& moves) {
    // Neighbours are alike after a blur, and so count as one sample.
    double pixels_per_sample = 1;
    for (const Index length : extents(volume)) {
        pixels_per_sample *= !can_move(length) ? 1 : smoothing_for(length) > 0 ? 2.5 : 1.4;
    }
    // The best of a million offsets in pure noise reaches 5.
    if (!(likeness.significance(moves, pixels_per_sample) > 6.5)) {
        return {};
    }
    Zyx<bool> axes{};
    for (std::size_t i = 0; i < 3; ++i) {
        Zyx<bool> alone{};
        alone[i] = moves[i];
        axes[i] = likeness.significance(alone, pixels_per_sample) > 4.5;
    }
    return axes;
}

} // namespace

Index least_overlap(Index length) {
    return can_move(length) ? usable(length) - farthest(length) : length;
}

Alignment align(const Shape& volume, const Zyx<Index>& rough_offset, const Compare& compare) {
    constexpr int most_steps = 20;
    constexpr double longest_step = 1;
    // The step after one this small would be far smaller still.
    constexpr double settled = 0.01;

    Alignment found;
    const auto move_to = [&](std::size_t i, double offset) {
        const auto limit = static_cast<double>(farthest(extents(volume)[i]));
        return std::abs(std::exchange(found.offset[i], std::clamp(offset, -limit, limit)) -
                        std::clamp(offset, -limit, limit));
    };
    for (std::size_t i = 0; i < 3; ++i) {
        move_to(i, static_cast<double>(rough_offset[i]));
    }
    double moved = HUGE_VAL;
    for (int steps = 0; steps < most_steps && moved > settled; ++steps) {
        const reference::Comparison comparison = comparison_at(volume, found.offset);
        const Likeness likeness(compare(comparison));
        Zyx<bool> axes = telling_axes(likeness, volume, comparison.moves);
        const Zyx<double> step = likeness.step(axes);
        moved = 0;
        for (std::size_t i = 0; i < 3; ++i) {
            axes[i] = axes[i] && std::isfinite(step[i]);
            found.is_unknown[i] = comparison.moves[i] && !axes[i] ? 1 : 0;
            const double next = found.offset[i] + std::clamp(step[i], -longest_step, longest_step);
            moved = std::max(moved, move_to(i, axes[i] ? next : 0));
        }
    }
    return found;
}

} // namespace climg::restoration
