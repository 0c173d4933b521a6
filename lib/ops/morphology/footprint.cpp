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

} // namespace climg
