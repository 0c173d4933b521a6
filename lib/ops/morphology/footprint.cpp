#include "core/pixel.hpp"
#include "ops/morphology/outline.hpp"

#include <climg/footprint.hpp>

#include <algorithm>

namespace climg {

using ops::Outline;

Footprint box(PerAxis<Length> radius) {
    return Outline::wrap(Outline::Box{std::move(radius)});
}

Footprint box_of_size(PerAxis<Index> size) {
    return Outline::wrap(Outline::SizedBox{std::move(size)});
}

Footprint ball(PerAxis<Length> radius) {
    return Outline::wrap(Outline::Ball{std::move(radius)});
}

Footprint mask(const ConstImageView& pixels) {
    const Shape& shape = pixels.shape();
    if (shape.t * shape.c != 1) {
        throw InvalidArgument(
            text("the mask has shape ", shape, "; expected one frame and channel"));
    }
    const Image dense(pixels);
    auto flags = std::make_shared<Image>(shape, PixelType::uint8);
    const auto set = flags->pixels<std::uint8_t>();
    dispatch(dense.type(), [&]<class T>(T) {
        const auto values = dense.pixels<T>();
        std::transform(values.begin(), values.end(), set.begin(),
                       [](T value) { return value != 0; });
    });
    if (std::find(set.begin(), set.end(), 1) == set.end()) {
        throw InvalidArgument("the mask is empty; expected at least one pixel that is not zero");
    }
    return Outline::wrap(Outline::Mask{std::move(flags)});
}

Footprint structure(const Weights& heights) {
    const std::vector<std::uint8_t> everywhere(heights.values().size(), 1);
    return structure(heights, ConstImageView(everywhere.data(), heights.shape()));
}

Footprint structure(const Weights& heights, const ConstImageView& pixels) {
    if (pixels.shape() != heights.shape()) {
        throw InvalidArgument(text("the mask has shape ", pixels.shape(),
                                   "; expected that of the structure, ", heights.shape()));
    }
    auto form = std::get<Outline::Mask>(Outline::of(mask(pixels)).form);
    const auto values = heights.values();
    const bool flat =
        std::equal(values.begin(), values.end(), form.pixels->pixels<std::uint8_t>().begin(),
                   [](double height, std::uint8_t inside) { return height == 0 || inside == 0; });
    if (!flat) {
        form.heights = heights;
    }
    return Outline::wrap(std::move(form));
}

} // namespace climg
