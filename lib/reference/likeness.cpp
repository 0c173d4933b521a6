#include "reference/likeness.hpp"

#include "core/parallel.hpp"
#include "core/views.hpp"
#include "reference/voxels.hpp"

#include <cmath>

namespace climg::reference {
namespace {

/// A volume as a smooth function.
class SmoothVolume {
public:
    SmoothVolume(const ConstImageView& pixels, const Zyx<bool>& moves, const Zyx<double>& offset)
        : pixels_(pixels) {
        const auto bell = [](double distance) {
            const auto cube = [](double base) { return std::pow(std::max(base, 0.0), 3); };
            return (cube(2 - std::abs(distance)) - 4 * cube(1 - std::abs(distance))) / 6;
        };
        for (std::size_t i = 0; i < 3; ++i) {
            const auto near = static_cast<Index>(std::floor(offset[i]));
            for (Index pixel = near - 1; moves[i] && pixel <= near + 2; ++pixel) {
                constexpr double step = 1e-5;
                const double distance = offset[i] - static_cast<double>(pixel);
                taps_[i].push_back({pixel, bell(distance),
                                    (bell(distance + step) - bell(distance - step)) / (2 * step)});
            }
            if (!moves[i]) {
                taps_[i].push_back({0, 1, 0});
            }
        }
    }

    /// The value, and the slopes along z, y and x.
    [[nodiscard]] std::array<double, 4> at(const Position& place) const {
        std::array<double, 4> sums{};
        for (const Tap& z : taps_[0]) {
            for (const Tap& y : taps_[1]) {
                const float* row =
                    &pixel_at<float>(pixels_, place + Position{.z = z.offset, .y = y.offset});
                double value = 0;
                double slope = 0;
                for (const Tap& x : taps_[2]) {
                    value += x.weight * row[x.offset];
                    slope += x.slope * row[x.offset];
                }
                sums[0] += z.weight * y.weight * value;
                sums[1] += z.slope * y.weight * value;
                sums[2] += z.weight * y.slope * value;
                sums[3] += z.weight * y.weight * slope;
            }
        }
        return sums;
    }

private:
    struct Tap {
        Index offset;
        double weight;
        double slope;
    };

    ConstImageView pixels_;
    Zyx<std::vector<Tap>> taps_;
};

} // namespace

Products products(const ConstImageView& reference, const ConstImageView& frame,
                  const Comparison& comparison) {
    const SmoothVolume still(reference, comparison.moves, {});
    const SmoothVolume moved(frame, comparison.moves, comparison.offset);
    const Region& region = comparison.region;
    const Index rows = region.shape.z * region.shape.y;
    // The rows are dealt into a fixed number of parts, so that no bit depends on the threads.
    std::vector<Products> parts(64);
    const auto from_middle = [&](const Position& at, Axis axis) {
        return static_cast<double>(2 * (at[axis] - region.origin[axis]) + 1 - region.shape[axis]) /
               2;
    };
    const auto add_row = [&](Products& part, Position at) {
        for (const Index end = at.x + region.shape.x; at.x < end; ++at.x) {
            const auto [a, az, ay, ax] = still.at(at);
            const auto [b, bz, by, bx] = moved.at(at);
            const std::array values{a,
                                    az,
                                    ay,
                                    ax,
                                    b,
                                    bz,
                                    by,
                                    bx,
                                    1.0,
                                    from_middle(at, Axis::z),
                                    from_middle(at, Axis::y),
                                    from_middle(at, Axis::x)};
            for (std::size_t i = 0, place = 0; i < values.size(); ++i) {
                for (std::size_t j = 0; j <= i; ++j) {
                    part.sums[place++] += values[i] * values[j];
                }
            }
        }
    };
    const Index count = std::ssize(parts);
    parallel_for(count, divide_up(count << 12, region.shape.pixels()), [&](Index begin, Index end) {
        for (Index part = begin; part < end; ++part) {
            for (Index row = part * rows / count; row < (part + 1) * rows / count; ++row) {
                add_row(parts[static_cast<std::size_t>(part)],
                        region.origin + row_position(region.shape, row));
            }
        }
    });
    Products total;
    for (const Products& part : parts) {
        std::transform(part.sums.begin(), part.sums.end(), total.sums.begin(), total.sums.begin(),
                       std::plus());
    }
    return total;
}

Index highest_pixel(const ConstImageView& volume) {
    float highest = -HUGE_VALF;
    Index found = 0;
    for_each_voxel(volume.shape(), [&](const Position& at) {
        if (const float value = pixel_at<float>(volume, at); value > highest) {
            highest = value;
            found = index_of(volume.shape(), at);
        }
    });
    return found;
}

} // namespace climg::reference
