#include "clbench/workloads/pictures.hpp"

#include "common/samples.hpp"

#include <climg/climg.hpp>

namespace climg::bench {
namespace {

/// Smooth hills with a deviation of 1.
Image make_hills(const Shape& shape, const Context& context) {
    const Image hills = context.run(Gaussian{.sigma = 4},
                                    apps::noise({.shape = shape, .type = PixelType::float32}, 0));
    const double deviation = context.measure(Summarize{}, hills).column<double>("std").front();
    return context.run(input() / deviation, hills);
}

Image make_mask(apps::Pattern pattern, const Shape& shape, const Context& context) {
    const Image mask = apps::sample(ops::Sample::Content::mask,
                                    {.shape = shape, .type = PixelType::uint8}, 0, pattern);
    return Image(mask.view(), context.allocator());
}

} // namespace

PixelType type_of(Picture picture) {
    switch (picture) {
    case Picture::spots: return PixelType::uint16;
    case Picture::labels:
    case Picture::markers: return PixelType::uint32;
    case Picture::basins: return PixelType::float32;
    default: return PixelType::uint8;
    }
}

Image make_picture(Picture picture, const Shape& shape, const Context& context) {
    const auto of_blobs = [&](const Operation& operation) {
        return context.run(Operation(input() > 1.2) | operation, make_hills(shape, context));
    };
    const auto grain = [&] { return apps::noise({.shape = shape, .type = PixelType::int8}, 1); };
    switch (picture) {
    case Picture::spots: {
        constexpr double deviation_of_grain = 73.9;
        const Expression counts = 1000 + 400 * input(0) + 60 / deviation_of_grain * input(1);
        return context.run(cast(counts, PixelType::uint16), {make_hills(shape, context), grain()});
    }
    case Picture::blobs: return of_blobs({});
    case Picture::labels: return of_blobs(Label{});
    case Picture::basins: return of_blobs(Distance{} | Operation(-input()));
    case Picture::markers: return of_blobs(Distance{} | Maxima{} | Label{});
    case Picture::speckle: return context.run(input() < 0, grain());
    case Picture::spiral: return make_mask(apps::Pattern::spiral, shape, context);
    case Picture::solid:
    case Picture::pierced: break;
    }
    Image mask = make_mask(apps::Pattern::solid, shape, context);
    if (picture == Picture::pierced) {
        *mask.view().data({.z = shape.z / 3, .y = shape.y / 3, .x = shape.x / 3}) = {};
    }
    return mask;
}

} // namespace climg::bench
