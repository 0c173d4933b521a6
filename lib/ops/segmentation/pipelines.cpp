#include "ops/convolution/convolution.hpp"
#include "ops/segmentation/distance.hpp"
#include "ops/segmentation/watershed.hpp"

#include <climg/arrangement.hpp>
#include <climg/expression.hpp>
#include <climg/gaussian.hpp>
#include <climg/labels.hpp>
#include <climg/morphology.hpp>
#include <climg/segmentation.hpp>
#include <climg/threshold.hpp>

#include <algorithm>
#include <numbers>

// The operations that go all the way from intensities to labels.

namespace climg {
namespace segmentation {
namespace {

using ops::reproducible_gaussian;

/// Without doubles, a device would round such pixels to float before all else.
const Node& within_float(Planner& planner, const Node& image) {
    return image.info.type == PixelType::float64
               ? apply(planner, Cast{PixelType::float32}, {&image})
               : image;
}

const Node& plan_voronoi_otsu(Planner& planner, const VoronoiOtsu& sigmas, const Node& given) {
    const Node& image = within_float(planner, given);
    const Shape& shape = image.info.shape;
    const Node& mask =
        apply(planner, reproducible_gaussian(sigmas.outline_sigma) | Threshold{}, {&image});
    const Node& peaks =
        add_summits(planner, checked_connectivity(3, shape),
                    apply(planner, reproducible_gaussian(sigmas.spot_sigma), {&image}));
    const Node& seeds = apply(planner, Operation(input(0) && input(1)) | Label{}, {&peaks, &mask});
    return add_growth(planner, 1, seeds, mask);
}

/// The size of a typical object, which sets the scale of every step of Segment.
class Diameter {
public:
    Diameter(const PerAxis<Length>& given, const ImageInfo& image) {
        if (given.empty()) {
            throw InvalidArgument("the diameter has no values; expected one, y,x or z,y,x");
        }
        for (const Length& length : given.values()) {
            if (!(length.value > 0) || std::isinf(length.value)) {
                throw InvalidArgument(
                    text("the diameter is ", length.value, "; expected a finite number above 0"));
            }
        }
        const bool along_x =
            given.values().size() == 1 && given.values().front().unit == Unit::pixel;
        const Zyx<Length> lengths = spread(given, image.shape, {}, "the diameter");
        for (std::size_t i = 0; i < 3; ++i) {
            const Index length = extents(image.shape)[i];
            if (length == 1) {
                continue;
            }
            pixels_[i] = in_pixels(lengths[i], image.spacing, spatial_axes[i], "the diameter");
            if (const auto side = per_axis(image.spacing)[i]; along_x && side && image.spacing.x) {
                pixels_[i] *= *image.spacing.x / *side;
            }
        }
        if (*std::max_element(pixels_.begin(), pixels_.end()) > most_pixels) {
            throw InvalidArgument(text("the diameter is more than ", most_pixels,
                                       " pixels; check its unit, and the image's voxel size"));
        }
    }

    /// In pixels along each axis.
    [[nodiscard]] Zyx<double> times(double factor) const {
        return {factor * pixels_[0], factor * pixels_[1], factor * pixels_[2]};
    }

    /// The sides of a voxel, in diameters.
    [[nodiscard]] Zyx<double> sides() const {
        Zyx<double> sides{};
        std::transform(pixels_.begin(), pixels_.end(), sides.begin(),
                       [](double pixels) { return pixels > 0 ? 1 / pixels : 0; });
        return sides;
    }

    /// The voxels of a disk or a ball that is so many diameters across.
    [[nodiscard]] Index voxels(double factor) const {
        double product = 1;
        std::size_t rank = 0;
        for (const double pixels : times(factor)) {
            product *= std::max(pixels, 1.0);
            rank += pixels > 0 ? 1 : 0;
        }
        using std::numbers::pi;
        return std::llround(product * std::array{1.0, 1.0, pi / 4, pi / 6}[rank]);
    }

private:
    static constexpr double most_pixels = 4096;

    Zyx<double> pixels_{}; ///< 0 along an axis of length 1, or one that was left out.
};

/// Applies a filter that can be done an axis at a time, and keeps the result. It is done so if the
/// budget has no room for tiles that are several times as long as its reach.
const Node& add_separable(Planner& planner, Operation (*filter)(PerAxis<Length>),
                          const Zyx<double>& sizes, double reach_per_size, const Node& image) {
    Shape window;
    for (std::size_t i = 0; i < 3; ++i) {
        window[spatial_axes[i]] = std::min(extents(image.info.shape)[i],
                                           1 + 6 * static_cast<Index>(reach_per_size * sizes[i]));
    }
    const auto add = [&](const Zyx<double>& some, const Node& input) -> const Node& {
        return planner.keep(apply(planner, filter({some[0], some[1], some[2]}), {&input}));
    };
    if (planner.room().grants(window, static_cast<std::size_t>(window.pixels()) * 16)) {
        return add(sizes, image);
    }
    return add({0, 0, sizes[2]}, add({0, sizes[1], 0}, add({sizes[0], 0, 0}, image)));
}

const Node& add_blur(Planner& planner, const Zyx<double>& sigmas, const Node& image) {
    return add_separable(planner, reproducible_gaussian, sigmas, Gaussian{}.truncate, image);
}

template <class Filter>
const Node& add_box(Planner& planner, const Zyx<double>& radii, const Node& image) {
    const auto filter = [](PerAxis<Length> radius) -> Operation {
        return Filter{box(std::move(radius))};
    };
    return add_separable(planner, filter, radii, 1, image);
}

/// Steps 1 to 5 of docs/segmentation.md.
const Node& add_foreground(Planner& planner, const Diameter& diameter, const Node& image) {
    Zyx<double> sigmas = diameter.times(1.0 / 16);
    double noise_left = 1; // The share of white noise that outlives the blur.
    for (std::size_t i = 0; i < 3; ++i) {
        sigmas[i] = i > 0 && sigmas[i] > 0 ? std::max(sigmas[i], 0.75) : sigmas[i];
        noise_left /= std::sqrt(std::max(2 * sigmas[i] / std::numbers::inv_sqrtpi, 1.0));
    }
    const Zyx<double> wide = diameter.times(1);
    const Zyx<double> quarter = diameter.times(0.25);
    const Node& smooth = add_blur(planner, sigmas, image);
    const Node& background =
        add_box<Maximum>(planner, wide, add_box<Minimum>(planner, wide, smooth));
    const Node& flat = planner.keep(apply(planner, input(0) - input(1), {&smooth, &background}));
    const Node& bright = apply(planner, Threshold{ThresholdMethod::li}, {&flat});
    const Node& nearby = add_box<Maximum>(planner, quarter, flat);
    // Nine pixels of noise span about three standard deviations.
    const Node& spans = apply(planner, Gradient{box({1, 1})}, {&image});
    const Node& grain = add_box<Minimum>(planner, wide, add_blur(planner, quarter, spans));
    const Expression inside =
        input(0) && input(1) > 0.45 * input(2) && input(1) > 2.5 * noise_left * input(3);
    return planner.keep(apply(planner, inside, {&bright, &flat, &nearby, &grain}));
}

const Node& plan_segment(Planner& planner, const Segment& segment, const Node& given) {
    const Node& image = within_float(planner, apply(planner, Crop{.c = segment.channel}, {&given}));
    const Diameter diameter(segment.diameter, image.info);
    const Node& mask =
        planner.keep(apply(planner, FillHoles{}, {&add_foreground(planner, diameter, image)}));
    const Node& depth =
        add_blur(planner, diameter.times(1.0 / 16), add_distance(planner, diameter.sides(), mask));
    // Unlike a prominence, this makes one seed of two peaks that are equally high and barely apart.
    const Node& levelled =
        apply(planner, Reconstruct{}, {&apply(planner, input() - 0.03, {&depth}), &depth});
    const Node& peaks = apply(planner, Maxima{}, {&levelled});
    const Node& seeds = apply(planner, Operation(input(0) && input(1)) | Label{}, {&peaks, &mask});
    return apply(planner, Watershed{} | FilterLabels{.min_size = diameter.voxels(1.0 / 3)},
                 {&apply(planner, -input(), {&depth}), &seeds, &mask});
}

} // namespace
} // namespace segmentation

VoronoiOtsu::operator Operation() const {
    return engine::make_operation(*this, segmentation::plan_voronoi_otsu);
}

Segment::operator Operation() const {
    return engine::make_operation(*this, segmentation::plan_segment);
}

} // namespace climg
