#include "ops/morphology/resolve.hpp"

#include "core/border.hpp"
#include "core/pixel.hpp"
#include "ops/morphology/outline.hpp"

#include <algorithm>
#include <cmath>

namespace climg::ops {
namespace {

Zyx<double> radii(const PerAxis<Length>& radius, const ImageInfo& image) {
    if (radius.empty()) {
        throw InvalidArgument("the radius has no values; expected one, y,x or z,y,x");
    }
    for (const Length& length : radius.values()) {
        if (!(length.value >= 0) || std::isinf(length.value)) {
            throw InvalidArgument(text("the radius is ", length.value,
                                       "; expected a finite number that is not negative"));
        }
    }
    const Zyx<Length> lengths = spread(radius, image.shape, {}, "the radius");
    Zyx<double> pixels{};
    for (std::size_t i = 0; i < 3; ++i) {
        pixels[i] = in_pixels(lengths[i], image.spacing, spatial_axes[i], "the radius");
        if (pixels[i] > static_cast<double>(Footprint::max_radius)) {
            throw InvalidArgument(text("the radius is ", pixels[i], " pixels; expected at most ",
                                       Footprint::max_radius));
        }
    }
    return pixels;
}

void describe(const Outline::Box& box, const ImageInfo& image, Extremum& filter) {
    const Zyx<double> radius = radii(box.radius, image);
    for (std::size_t i = 0; i < 3; ++i) {
        filter.size[i] = 2 * static_cast<Index>(radius[i] + 1e-9) + 1;
    }
}

void describe(const Outline::SizedBox& box, const ImageInfo& image, Extremum& filter) {
    if (box.size.empty()) {
        throw InvalidArgument("the size has no values; expected one, y,x or z,y,x");
    }
    constexpr Index largest = 2 * Footprint::max_radius + 1;
    for (const Index size : box.size.values()) {
        if (size < 1 || size > largest) {
            throw InvalidArgument(text("the size is ", size, "; expected 1 to ", largest));
        }
    }
    filter.size = spread(box.size, image.shape, filter.size, "the size");
}

void describe(const Outline::Ball& ball, const ImageInfo& image, Extremum& filter) {
    filter.form = Extremum::Form::ball;
    filter.radius = radii(ball.radius, image);
    for (std::size_t i = 0; i < 3; ++i) {
        filter.size[i] = 2 * static_cast<Index>(filter.radius[i] * std::sqrt(1 + 1e-9)) + 1;
    }
}

void describe(const Outline::Mask& mask, const ImageInfo& image, Extremum& filter) {
    filter.form = Extremum::Form::mask;
    filter.mask = mask.pixels;
    filter.size = extents(mask.pixels->shape());
    if (mask.heights) {
        auto heights = std::make_shared<Image>(mask.heights->shape(), PixelType::float64);
        const auto given = mask.heights->values();
        std::transform(
            given.begin(), given.end(), heights->pixels<double>().begin(),
            [&](double height) { return is_float(image.type) ? height : std::trunc(height); });
        filter.heights = std::move(heights);
    }
}

} // namespace

Extremum resolve_with_heights(const Footprint& footprint, const PerAxis<Index>& origin,
                              Border border, const Scalar& fill, const ImageInfo& image) {
    Extremum filter{.border = filter_border(border), .fill = fill};
    if (uses_fill(border) && !holds(image.type, fill)) {
        throw InvalidArgument(text("the fill is ", fill, ", which ", image.type, " cannot hold"));
    }
    std::visit([&](const auto& form) { describe(form, image, filter); },
               Outline::of(footprint).form);

    // One number moves the footprint along those axes that it spans.
    Shape spanned = image.shape;
    for (std::size_t i = 0; i < 3; ++i) {
        spanned[spatial_axes[i]] = std::min(spanned[spatial_axes[i]], filter.size[i]);
    }
    const Zyx<Index> shift = spread(origin, spanned, {}, "the origin");
    for (std::size_t i = 0; i < 3; ++i) {
        Index& size = filter.size[i];
        if (shift[i] < -(size / 2) || shift[i] > (size - 1) / 2) {
            throw InvalidArgument(text("the origin is ", shift[i], " along ",
                                       letter(spatial_axes[i]), "; expected ", -(size / 2), " to ",
                                       (size - 1) / 2));
        }
        if (filter.form == Extremum::Form::ball) {
            // Whatever a ball meets further out than this, it has met nearer its centre.
            size = std::min(size, 2 * (extents(image.shape)[i] + std::abs(shift[i])) + 1);
        }
        filter.centre[i] = size / 2 + shift[i];
    }
    if (filter.form != Extremum::Form::box &&
        filter.size[0] * filter.size[1] > Footprint::max_rows) {
        throw InvalidArgument(text("the footprint has ", filter.size[0] * filter.size[1],
                                   " rows; expected at most ", Footprint::max_rows));
    }
    return filter;
}

Extremum resolve(const Footprint& footprint, const PerAxis<Index>& origin, Border border,
                 const Scalar& fill, const ImageInfo& image) {
    Extremum filter = resolve_with_heights(footprint, origin, border, fill, image);
    if (filter.heights) {
        throw InvalidArgument("the footprint has heights, which only grey morphology can use");
    }
    return filter;
}

} // namespace climg::ops
