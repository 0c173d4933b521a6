#include "core/axes.hpp"
#include "support/contexts.hpp"
#include "support/images.hpp"

#include <climg/climg.hpp>

#include <cmath>
#include <numeric>
#include <random>

using namespace climg;
using enum PixelType;

namespace {

Image one_bright_pixel(const Shape& shape) {
    Image image(shape, uint8);
    pixel<std::uint8_t>(image, {.z = shape.z / 2, .y = shape.y / 2, .x = shape.x / 2}) = 1;
    return image;
}

int count(const Context& context, const Footprint& footprint, const Image& point) {
    const auto spread = values<std::uint8_t>(context.run(Maximum{.footprint = footprint}, point));
    return std::accumulate(spread.begin(), spread.end(), 0);
}

Image inverted(Image image) {
    for (std::byte& bits : image.bytes()) {
        bits = ~bits;
    }
    return image;
}

Image random_volume(std::uint64_t seed) {
    std::mt19937_64 random(seed);
    const auto up_to = [&](std::uint64_t most) { return static_cast<Index>(1 + random() % most); };
    return noise({.z = 1 + up_to(8), .y = 1 + up_to(30), .x = 1 + up_to(70)}, uint16, seed);
}

/// Few, since each is a kernel to compile. All are symmetric on every axis.
Footprint symmetric_footprint(std::uint64_t seed) {
    return seed % 2 == 0 ? box({1, 2, 3}) : ball(2);
}

} // namespace

TEST_CASE("frames and channels are filtered apart") {
    ON_BOTH_PATHS(context);
    const Shape shape = GENERATE(Shape{.t = 4, .y = 9, .x = 11}, Shape{.c = 3, .y = 9, .x = 11},
                                 Shape{.t = 2, .c = 2, .z = 3, .y = 9, .x = 11});
    const ImageInfo info{.shape = shape, .type = uint16, .rgb = shape.c == 3};
    const Image input = apps::noise(info, 1);
    const TopHat tophat{.footprint = ball(2)};
    const Image together = context.run(tophat, input);
    CHECK(together.info() == info);
    for (Index i = 0; i < shape.t * shape.c; ++i) {
        const Region one{{.t = i / shape.c, .c = i % shape.c}, {.z = shape.z, .y = 9, .x = 11}};
        CHECK(difference(together.view().crop(one), context.run(tophat, input.view().crop(one))) ==
              same);
    }
}

TEST_CASE("wide integers never pass through floating point") {
    ON_BOTH_PATHS(context);
    const Image step = row_of<std::uint32_t>({1 << 24, (1 << 24) + 1, 1 << 24});
    CHECK(difference(context.run(TopHat{}, step), row_of<std::uint32_t>({0, 1, 0})) == same);

    constexpr std::int64_t large = (std::int64_t{1} << 62) + 12345;
    const Image flat = filled({.x = 3}, large);
    CHECK(difference(context.run(Maximum{}, flat), flat) == same);
    CHECK(difference(context.run(Maximum{.border = Border::constant, .fill = large + 1}, flat),
                     row_of<std::int64_t>({large + 1, large, large + 1})) == same);
    CHECK(difference(context.run(Shift{.by = 0.7, .order = 0, .fill = large - 1}, flat),
                     row_of<std::int64_t>({large - 1, large, large})) == same);
}

TEST_CASE("differences saturate instead of wrapping") {
    ON_BOTH_PATHS(context);
    const Image peak = row_of<std::int16_t>({-30000, 30000, -30000});
    CHECK(values<std::int16_t>(context.run(TopHat{}, peak)) ==
          std::vector<std::int16_t>{0, 32767, 0});
    CHECK(values<std::int16_t>(context.run(Gradient{}, peak)) ==
          std::vector<std::int16_t>(3, 32767));
}

TEST_CASE("NaN is skipped in either direction, unless there is nothing else") {
    ON_BOTH_PATHS(context);
    const Image input = row_of<float>({5, 4, NAN, 2, 1});
    const Image expected = row_of<float>({4, 4, 2, 1, 1});
    CHECK(difference(context.run(Minimum{}, input), expected) == same);
    CHECK(difference(context.run(Minimum{}, flipped(input, Axis::x)), flipped(expected, Axis::x)) ==
          same);
    CHECK(difference(context.run(Minimum{}, row_of<float>({NAN, NAN, NAN, INFINITY})),
                     row_of<float>({NAN, NAN, INFINITY, INFINITY})) == same);
}

TEST_CASE("a ball holds exactly the offsets within its radius") {
    ON_BOTH_PATHS(context);
    const Image plane = one_bright_pixel({.y = 31, .x = 31});
    CHECK(count(context, ball(1.9), plane) == 9);
    CHECK(count(context, ball(13), plane) == 529);
    CHECK(count(context, ball(0), plane) == 1);
    CHECK(count(context, box(1.9), plane) == 9);
}

TEST_CASE("a physical radius becomes pixels on each axis") {
    const Image volume =
        with_spacing(one_bright_pixel({.z = 9, .y = 9, .x = 9}), {0.3, 0.1, 0.1, Unit::um});
    // In doubles, 0.3 / 0.1 is a little less than 3.
    CHECK(count(cpu_path(), box(Length(0.3, Unit::um)), volume) == 3 * 7 * 7);
    CHECK(count(cpu_path(), ball(Length(300, Unit::nm)), volume) == 29 + 2);
}

TEST_CASE("a top-hat of a binary image keeps a lone pixel") {
    ON_BOTH_PATHS(context);
    const Image point = one_bright_pixel({.y = 7, .x = 7});
    CHECK(difference(context.run(TopHat{.footprint = box_of_size(3)}, point), point) == same);
}

TEST_CASE("a radius of 50 is as exact as a small one") {
    const Image input = noise({.y = 150, .x = 211}, uint16);
    for (const Footprint& footprint : {box(50), ball(50)}) {
        const TopHat tophat{.footprint = footprint};
        CHECK(difference(device().run(tophat, input), cpu_path().run(tophat, input)) == same);
    }
}

TEST_CASE("centred runs are exact in wide and tall images, wherever their origin is") {
    // A spinning top with a gap: mirroring changes it, and one of its rows is empty.
    const Image top = image_of<std::uint8_t>({.y = 5, .x = 5}, {0, 0, 1, 0, 0, //
                                                                1, 1, 1, 1, 1, //
                                                                0, 0, 0, 0, 0, //
                                                                0, 1, 1, 1, 0, //
                                                                0, 0, 1, 0, 0});
    const Shape shape = GENERATE(Shape{.y = 23, .x = 9001}, Shape{.c = 2, .y = 701, .x = 19});
    const Image input = noise(shape, float32);
    for (const Footprint& footprint : {mask(top), ball(17)}) {
        const TopHat tophat{footprint, Border::constant, 0.5, {1, -2}};
        CHECK(difference(device().run(tophat, input), cpu_path().run(tophat, input)) == same);
    }
}

TEST_CASE("minimum and maximum are dual", "[property]") {
    ON_BOTH_PATHS(context);
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        CAPTURE(seed);
        const Image input = random_volume(seed);
        const Footprint footprint = symmetric_footprint(seed);
        const Border border = seed % 4 < 2 ? Border::reflect : Border::constant;
        const Image lowest = context.run(Minimum{footprint, border, 1000}, input);
        const Image highest = context.run(Maximum{footprint, border, 64535}, inverted(input));
        CHECK(difference(inverted(highest), lowest) == same);
    }
}

TEST_CASE("opening and closing are idempotent", "[property]") {
    ON_BOTH_PATHS(context);
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        CAPTURE(seed);
        const Footprint footprint = symmetric_footprint(seed);
        for (const Operation& filter :
             {Operation(Opening{footprint}), Operation(Closing{footprint})}) {
            const Image once = context.run(filter, random_volume(seed));
            CHECK(difference(context.run(filter, once), once) == same);
        }
    }
}

TEST_CASE("filters commute with flips", "[property]") {
    ON_BOTH_PATHS(context);
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        CAPTURE(seed);
        const Image input = random_volume(seed);
        const Axis axis = spatial_axes[seed % 3];
        const TopHat tophat{.footprint = symmetric_footprint(seed)};
        CHECK(difference(context.run(tophat, flipped(input, axis)),
                         flipped(context.run(tophat, input), axis)) == same);
    }
}
