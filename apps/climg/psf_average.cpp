#include "psf_average.hpp"

#include "core/views.hpp"

#include <climg/gaussian.hpp>
#include <climg/geometry.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace climg::apps {
namespace {

/// A bead with more than this many times the median light is taken for two or more.
constexpr double clump_light = 1.5;

/// The pixels that are read beyond a box, for the cubic spline.
constexpr Index spline_margin = 4;

/// What the pixels round a peak tell.
struct Bead {
    Region surroundings = {};
    Zyx<double> centre = {}; ///< Within the surroundings.
    double baseline = 0;
    double light = 0; ///< The sum above the background, within a width of the peak.
    bool saturated = false;
};

/// That many widths of a bead, in whole pixels.
Zyx<Index> widths_in_pixels(const Beads& beads, double count) {
    Zyx<Index> pixels{};
    std::transform(beads.widths.begin(), beads.widths.end(), pixels.begin(),
                   [count](double width) { return static_cast<Index>(std::ceil(count * width)); });
    return pixels;
}

Index distance_to_edge(const Position& at, const Shape& image, Axis axis) {
    return std::min(at[axis], image[axis] - 1 - at[axis]);
}

bool is_cut(const Position& peak, const Shape& image, const Zyx<Index>& radius) {
    return distance_to_edge(peak, image, Axis::z) < radius[0] ||
           distance_to_edge(peak, image, Axis::y) < radius[1] ||
           distance_to_edge(peak, image, Axis::x) < radius[2];
}

/// Whether another bead's light reaches into the box.
bool is_crowded(const Position& peak, const Beads& beads, const Zyx<Index>& radius) {
    Zyx<double> reach = beads.widths;
    for (std::size_t i = 0; i < 3; ++i) {
        reach[i] += static_cast<double>(radius[i]);
    }
    return std::any_of(beads.peaks.begin(), beads.peaks.end(), [&](const Position& other) {
        return other != peak && are_within(reach, peak, other);
    });
}

/// A detector's limit shows as the top value of its bits, or as a flat top. Up to eight pixels of
/// a sound bead can be equal by symmetry.
bool is_saturated(std::span<const float> core, double brightest_pixel) {
    constexpr std::array limits{255.0, 1023.0, 4095.0, 16383.0, 32767.0, 65535.0};
    const float top = *std::max_element(core.begin(), core.end());
    const bool is_limit = std::find(limits.begin(), limits.end(), top) != limits.end();
    const int most_equal = !is_limit ? 8 : top == brightest_pixel ? 0 : 1;
    return std::count(core.begin(), core.end(), top) > most_equal;
}

/// The median of the rim of every slice. Above and below a bead, its own light is still strong.
double background_of(const ConstImageView& image) {
    const Shape& shape = image.shape();
    std::vector<double> rim;
    for (Index row = 0; row < shape.z * shape.y; ++row) {
        Position at = row_position(shape, row);
        const bool on_rim = shape.y > 1 && distance_to_edge(at, shape, Axis::y) == 0;
        for (; at.x < shape.x; at.x += on_rim ? 1 : std::max<Index>(shape.x - 1, 1)) {
            rim.push_back(value_at(image, at));
        }
    }
    return median_of(rim);
}

/// Climbs from `at` to the top of a smooth peak, and fits a parabola there along each axis.
Zyx<double> summit_of(const ConstImageView& image, Position at) {
    const auto beside = [&](Axis axis, Index step) {
        Position next = at;
        next[axis] = std::clamp<Index>(at[axis] + step, 0, image.shape()[axis] - 1);
        return next;
    };
    for (Position last{.t = -1}; at != last;) {
        last = at;
        for (const Axis axis : spatial_axes) {
            at = std::max({at, beside(axis, -1), beside(axis, 1)}, [&](auto& a, auto& b) {
                return value_at(image, a) < value_at(image, b);
            });
        }
    }
    Zyx<double> summit{};
    for (std::size_t i = 0; i < 3; ++i) {
        const Axis axis = spatial_axes[i];
        const double rise = value_at(image, at) - value_at(image, beside(axis, -1));
        const double fall = value_at(image, at) - value_at(image, beside(axis, 1));
        summit[i] = static_cast<double>(at[axis]) +
                    (rise + fall > 0 ? (rise - fall) / (rise + fall) / 2 : 0);
    }
    return summit;
}

Bead examine(const BeadChannel& channel, const Beads& beads, const Position& peak,
             const Zyx<Index>& radius) {
    // However small the box, the background is taken well away from the bead.
    Zyx<Index> reach = widths_in_pixels(beads, 2);
    std::vector<Length> sigma;
    for (std::size_t i = 0; i < 3; ++i) {
        reach[i] = std::max(reach[i], radius[i]) + spline_margin;
        sigma.emplace_back(std::max(beads.widths[i] / 6, 0.7));
    }
    const Region surroundings = channel.around(peak, reach);
    const Image pixels = channel.read(surroundings);
    const Image smooth = channel.context.run(Gaussian{.sigma = sigma}, pixels, channel.options);
    const double baseline = background_of(smooth);

    const Region middle = channel.around(peak, widths_in_pixels(beads, 1));
    const Image core(pixels.view().crop({middle.origin - surroundings.origin, middle.shape}));
    const std::span values = core.pixels<float>();
    return {.surroundings = surroundings,
            .centre = summit_of(smooth, peak - surroundings.origin),
            .baseline = baseline,
            .light = std::accumulate(values.begin(), values.end(), 0.0) -
                     baseline * static_cast<double>(values.size()),
            .saturated = is_saturated(values, beads.brightest_pixel)};
}

/// Throws Error if no bead is fit to be averaged.
std::vector<Bead> choose(const BeadChannel& channel, const Beads& beads, const Zyx<Index>& radius) {
    std::vector<Bead> chosen;
    std::vector<double> lights;
    Index cut = 0;
    Index crowded = 0;
    Index saturated = 0;
    for (const Position& peak : beads.peaks) {
        if (is_cut(peak, channel.shape(), radius)) {
            ++cut;
        } else if (is_crowded(peak, beads, radius)) {
            ++crowded;
        } else if (const Bead bead = examine(channel, beads, peak, radius); bead.saturated) {
            ++saturated;
        } else {
            chosen.push_back(bead);
            lights.push_back(bead.light);
        }
    }
    if (chosen.empty()) {
        throw channel.error(text("has no usable bead among ", beads.peaks.size(), ": ", cut,
                                 " too near the edge, ", crowded, " too near another, ", saturated,
                                 " saturated",
                                 cut + crowded > 0 ? "; a smaller --size may help" : ""));
    }
    const double most = clump_light * median_of(lights);
    std::erase_if(chosen, [most](const Bead& bead) { return bead.light > most; });
    return chosen;
}

/// Resamples a bead so that its centre falls on the middle pixel of a box.
Affine centring(const Bead& bead, const Shape& box) {
    const auto start = [&](std::size_t i) {
        return bead.centre[i] - static_cast<double>(box[spatial_axes[i]] - 1) / 2;
    };
    return {.matrix = {{1, 0, 0, start(0)}, {0, 1, 0, start(1)}, {0, 0, 1, start(2)}},
            .shape = {box.z, box.y, box.x},
            .order = 3,
            .border = Border::nearest};
}

} // namespace

Zyx<Index> default_radius(const Beads& beads, const Shape& image) {
    const Zyx<Index> least = widths_in_pixels(beads, 1);
    Zyx<Index> radius = widths_in_pixels(beads, 2);
    for (std::size_t i = 0; i < 3; ++i) {
        std::vector<double> room;
        for (const Position& peak : beads.peaks) {
            room.push_back(static_cast<double>(distance_to_edge(peak, image, spatial_axes[i])));
        }
        radius[i] = std::clamp(static_cast<Index>(median_of(room)), least[i], radius[i]);
    }
    return radius;
}

Average average_beads(const BeadChannel& channel, const Beads& beads, const Zyx<Index>& radius) {
    const std::vector<Bead> chosen = choose(channel, beads, radius);
    const Shape box{.z = 2 * radius[0] + 1, .y = 2 * radius[1] + 1, .x = 2 * radius[2] + 1};
    Image psf(box, PixelType::float64);
    const std::span sums = psf.pixels<double>();
    for (const Bead& bead : chosen) {
        const Image centred = channel.context.run(centring(bead, box),
                                                  channel.read(bead.surroundings), channel.options);
        std::transform(sums.begin(), sums.end(), centred.pixels<float>().begin(), sums.begin(),
                       [&](double sum, float value) { return sum + value - bead.baseline; });
    }
    // Clipping each bead instead would turn its noise into a haze.
    double total = 0;
    for (double& sum : sums) {
        sum = std::max(sum, 0.0);
        total += sum;
    }
    if (!(total > 0)) {
        throw channel.error("has no beads that are brighter than their surroundings");
    }
    for (double& sum : sums) {
        sum /= total;
    }
    Average average{Image(box, PixelType::float32), chosen.size()};
    copy(psf, average.psf);
    return average;
}

} // namespace climg::apps
