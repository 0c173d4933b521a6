#include "ops/restoration/point_spread.hpp"

#include "core/grid.hpp"
#include "core/spacing.hpp"
#include "ops/arrangement/given.hpp"
#include "ops/convolution/convolution.hpp"
#include "ops/fourier/blocks.hpp"
#include "ops/restoration/intensities.hpp"

#include <climg/expression.hpp>
#include <climg/gaussian.hpp>
#include <climg/geometry.hpp>

#include <algorithm>
#include <cmath>

namespace climg::restoration {
namespace {

/// Returns the side. `advice` ends the message.
Index checked_side(double side, Axis axis, std::string_view advice) {
    if (!(side <= static_cast<double>(fourier::longest_kernel))) {
        throw InvalidArgument(text("the PSF is ", side, " pixels long along ", letter(axis),
                                   "; expected at most ", fourier::longest_kernel, advice));
    }
    return static_cast<Index>(side);
}

void check_axes(const Shape& psf, const Shape& image) {
    check_channels(psf, "the PSF", image);
    if (psf.t != 1 && psf.t != image.t) {
        throw InvalidArgument(
            text("the PSF has ", psf.t, " frames; expected 1, with slices along z"));
    }
    for (const Axis axis : spatial_axes) {
        if (psf[axis] > 1 && image[axis] == 1) {
            throw InvalidArgument(text("the PSF has more axes than the image: it is ", psf[axis],
                                       " pixels long along ", letter(axis),
                                       ", where the image has 1"));
        }
    }
}

/// How many of the PSF's pixels one of the image's spans. It is 1 unless both sizes are known.
Zyx<double> steps_of(const ImageInfo& psf, const Spacing& image) {
    Zyx<double> steps{1, 1, 1};
    const Spacing own = in_unit(psf.spacing, image.unit);
    for (std::size_t i = 0; i < 3 && own.unit == image.unit && own.unit != Unit::pixel; ++i) {
        const auto from = per_axis(own)[i];
        const auto to = per_axis(image)[i];
        // Files round their sizes.
        if (from && to && extents(psf.shape)[i] > 1 && std::abs(*to / *from - 1) > 0.005) {
            steps[i] = *to / *from;
        }
    }
    return steps;
}

/// To four digits, for a message.
double rounded(double size) {
    const double unit = std::pow(10.0, std::floor(std::log10(size)) - 3);
    return tidy(std::round(size / unit) * unit);
}

const Node& on_grid_of(Planner& planner, const Node& psf, const ImageInfo& image) {
    const Zyx<double> steps = steps_of(psf.info, image.spacing);
    std::vector<std::vector<double>> matrix(3, std::vector<double>(4));
    std::vector<Index> shape;
    std::vector<std::string> changes;
    for (std::size_t i = 0; i < 3; ++i) {
        const Axis axis = spatial_axes[i];
        const auto side = static_cast<double>(psf.info.shape[axis]);
        const double centre = std::floor(side / 2);
        const double reach = std::floor(centre / steps[i] + 1e-6);
        matrix[i][i] = steps[i];
        matrix[i][3] = centre - reach * steps[i];
        if (steps[i] == 1) {
            shape.push_back(checked_side(side, axis, ", so crop it"));
            continue;
        }
        const double size = per_axis(image.spacing)[i].value_or(0);
        changes.push_back(text("from ", rounded(size / steps[i]), " to ", rounded(size), ' ',
                               image.spacing.unit, " along ", letter(axis)));
        shape.push_back(checked_side(
            2 * reach + 1, axis,
            text(", once it is resampled ", changes.back(), ", so check the voxel sizes")));
    }
    if (changes.empty()) {
        return psf;
    }
    planner.notice(text("the PSF is resampled to the image's voxel size: ", join(changes, ", ")));
    return apply(
        planner,
        Affine{.matrix = Matrix(matrix), .shape = shape, .order = 3, .type = PixelType::float32},
        {&psf});
}

} // namespace

const Node& add_measured_psf(Planner& planner, const Node& psf, const ImageInfo& image) {
    check_axes(psf.info.shape, image.shape);
    const auto& names = psf.info.channel_names;
    if (const auto& wanted = image.channel_names;
        names != wanted &&
        std::is_permutation(names.begin(), names.end(), wanted.begin(), wanted.end())) {
        throw InvalidArgument(text("the PSF has the channels ", quote(join(names, ", ")),
                                   "; expected them in the image's order, ",
                                   quote(join(wanted, ", "))));
    }
    const Node& floats = without_doubles(planner, psf);
    add_intensity_check(planner, floats, {.name = "the PSF", .needs_light = true});
    const Node& light = apply(planner, Calc{max(input(), 0), PixelType::float32},
                              {&on_grid_of(planner, floats, image)});
    const auto pixels = static_cast<float>(volume_of(light.info.shape).pixels());
    return planner.keep(
        apply(planner, input(0) / input(1) / pixels, {&light, &add_mean(planner, light)}));
}

const Node& add_gaussian_psf(Planner& planner, const PerAxis<Length>& sigma,
                             const ImageInfo& image) {
    const Zyx<Length> sigmas = spread(sigma, image.shape, {}, "the PSF's sigma");
    Shape shape;
    Zyx<std::vector<double>> profiles;
    for (std::size_t i = 0; i < 3; ++i) {
        const Axis axis = spatial_axes[i];
        const double pixels = in_pixels(sigmas[i], image.spacing, axis, "the PSF's sigma");
        if (!(pixels >= 0)) {
            throw InvalidArgument(text("the PSF's sigma is ", pixels, "; expected 0 or more"));
        }
        const double truncate = Gaussian{}.truncate;
        shape[axis] =
            checked_side(2 * std::floor(truncate * pixels + 0.5) + 1, axis, ", so check its sigma");
        profiles[i] = ops::gaussian_weights(pixels, truncate);
    }
    check_axes(shape, image.shape);
    return ops::add_given(planner, {.shape = shape}, [profiles](const Position& at) {
        const auto& [z, y, x] = profiles;
        return z[static_cast<std::size_t>(at.z)] * y[static_cast<std::size_t>(at.y)] *
               x[static_cast<std::size_t>(at.x)];
    });
}

} // namespace climg::restoration
