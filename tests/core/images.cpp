#include "core/pixel.hpp"
#include "core/units.hpp"
#include "core/views.hpp"
#include "support/catch.hpp"

#include <climg/image.hpp>

#include <numeric>

using namespace climg;

TEST_CASE("copies of an image are deep, and moves leave it empty") {
    Image first({.y = 2, .x = 3}, PixelType::uint16);
    Image second = first;
    second.pixels<std::uint16_t>()[0] = 7;
    CHECK(first.pixels<std::uint16_t>()[0] == 0);

    const void* memory = second.bytes().data();
    first = std::move(second);
    CHECK(first.bytes().data() == memory);
    CHECK(reinterpret_cast<std::uintptr_t>(memory) % 16384 == 0);
    CHECK_THROWS_AS(Image().view(), InvalidArgument);
    CHECK_THROWS_WITH(first.pixels<float>(), contains("float32") && contains("uint16"));
}

TEST_CASE("impossible shapes are refused before memory is touched") {
    CHECK_THROWS_AS(Image({.x = 0}, PixelType::uint8), InvalidArgument);
    CHECK_THROWS_AS(Image({.x = -4}, PixelType::uint8), InvalidArgument);
    CHECK_THROWS_AS(Image({.z = 1 << 28, .y = 1 << 28, .x = 1 << 28}, PixelType::uint8),
                    InvalidArgument);
    CHECK_THROWS_AS(Image({.z = 1 << 16, .y = 1 << 16, .x = 1 << 16}, PixelType::uint8),
                    OutOfMemory);
}

TEST_CASE("copy follows negative strides and crops") {
    std::vector<std::int16_t> pixels(6);
    std::iota(pixels.begin(), pixels.end(), 0);
    const ConstImageView flipped(&pixels[2], {.y = 2, .x = 3}, {.y = 6, .x = -2});
    std::vector<float> result(4);
    copy(flipped.crop({{.x = 1}, {.y = 2, .x = 2}}), {result.data(), {.y = 2, .x = 2}});
    CHECK(result == std::vector<float>{1, 0, 4, 3});
    CHECK_THROWS_AS(flipped.crop({{.x = 2}, {.x = 2}}), InvalidArgument);
    CHECK_FALSE(may_overlap_itself(flipped));
    CHECK(may_overlap_itself(ConstImageView(pixels.data(), {.y = 2, .x = 3}, {.y = 2, .x = 2})));
}

TEST_CASE("conversion rounds halves away from zero and saturates") {
    CHECK(saturate<std::int8_t>(2.5) == 3);
    CHECK(saturate<std::int8_t>(-2.5) == -3);
    CHECK(saturate<std::int8_t>(0.49999999999999994) == 0);
    CHECK(saturate<std::uint8_t>(-3.0F) == 0);
    CHECK(saturate<std::uint8_t>(300) == 255);
    CHECK(saturate<std::int64_t>(1e19) == std::numeric_limits<std::int64_t>::max());
    CHECK(saturate<std::int32_t>(std::nan("")) == 0);
}

TEST_CASE("a type holds only the values that it can represent") {
    CHECK(holds(PixelType::uint8, 255.0));
    CHECK_FALSE(holds(PixelType::uint8, 256));
    CHECK_FALSE(holds(PixelType::uint8, 0.5));
    CHECK_FALSE(holds(PixelType::int64, 0x1p63));
    CHECK_FALSE(holds(PixelType::int16, std::nan("")));
    CHECK(holds(PixelType::float32, std::nan("")));
    CHECK_FALSE(holds(PixelType::float32, 1e300));
}

TEST_CASE("numbers and units are read whole or not at all") {
    CHECK(parse_double("-1.5e3") == -1500);
    CHECK_FALSE(parse_double("1.5x"));
    CHECK_FALSE(parse_double("1-2"));
    CHECK_FALSE(parse_double(""));
    CHECK(to_string(*parse_scalar("18446744073709551615")) == "18446744073709551615");
    CHECK(parse_unit("\u00b5m") == Unit::um);
    CHECK(parse_unit("Microns") == Unit::um);
    CHECK_FALSE(parse_unit("ms"));
    CHECK(Length(250, Unit::nm).in(Unit::um) == 0.25);
    CHECK(quote("a\nb") == "'a\\x0ab'");
}
