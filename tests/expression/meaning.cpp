#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/images.hpp"

#include <climg/expression.hpp>
#include <climg/morphology.hpp>

#include <cmath>
#include <limits>

using namespace climg;
using enum PixelType;

namespace {

template <class T> constexpr T highest = std::numeric_limits<T>::max();
template <class T> constexpr T lowest = std::numeric_limits<T>::lowest();
constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

/// Checks the device and the CPU path against a row of known answers.
template <class T>
void expect(const Expression& expression, const std::vector<Image>& images,
            const std::vector<T>& answers, double bound = 0) {
    const std::vector<ConstImageView> views(images.begin(), images.end());
    CHECK(difference(device().run(expression, views), row_of(answers), bound) == same);
    CHECK(difference(cpu_path().run(expression, views), row_of(answers), bound) == same);
}

PixelType type_of(const Expression& expression, PixelType first, PixelType second = uint8) {
    std::vector<ImageInfo> inputs{{.type = first}, {.type = second}};
    inputs.resize(expression.arity());
    return Operation(expression).output(inputs).type;
}

} // namespace

TEST_CASE("flat-field correction of uint16 images neither wraps nor truncates") {
    const auto image = input(0);
    const auto dark = input(1);
    const auto flat = input(2);
    expect<float>((image - dark) / (flat - dark) * 1000,
                  {row_of<std::uint16_t>({150, 90, 65535, 7, 5, 3}),
                   row_of<std::uint16_t>({100, 100, 0, 5, 5, 5}),
                   row_of<std::uint16_t>({300, 140, 2, 5, 5, 5})},
                  {250, -250, 32767500.0F, infinity, not_a_number, -infinity});
}

TEST_CASE("floor division and remainders are Python's, and never trap") {
    const std::vector integers{row_of<std::int32_t>({7, -7, 7, -7, 5, lowest<std::int32_t>}),
                               row_of<std::int32_t>({2, 2, -2, -2, 0, -1})};
    expect<std::int32_t>(floor_divide(input(0), input(1)), integers,
                         {3, -4, -4, 3, 0, highest<std::int32_t>});
    expect<std::int32_t>(mod(input(0), input(1)), integers, {1, 1, -1, -1, 0, 0});
    const std::vector floats{row_of<float>({7.5, -7.5, 1, 1}), row_of<float>({2, 2, 0.1F, 0})};
    expect<float>(floor_divide(input(0), input(1)), floats, {3, -4, 9, infinity});
    expect<float>(mod(input(0), input(1)), floats, {1.5, 0.5, std::fmod(1.0F, 0.1F), not_a_number});
    CHECK(type_of(floor_divide(input(), 16), uint16) == uint16);
}

TEST_CASE("the type of a result follows from those of its operands") {
    const auto a = input(0);
    const auto b = input(1);
    CHECK(type_of(a + b, uint8, uint8) == int16);
    CHECK(type_of(a * b, uint8, uint8) == int32);
    CHECK(type_of(a - b, uint16, uint16) == int32);
    CHECK(type_of(a * b, uint16, int16) == int32);
    CHECK(type_of(a * b, uint16, uint16) == int64);
    CHECK(type_of(a * b, uint32, uint32) == uint64);
    CHECK(type_of(a * b, uint32, int32) == int64);
    CHECK(type_of(a + b, uint64, uint8) == uint64);
    CHECK(type_of(a - b, uint64, uint64) == int64);
    CHECK(type_of(a + 1, uint8) == int64);
    CHECK(type_of(-a, uint16) == int32);
    CHECK(type_of(abs(a), int16) == uint16);
    CHECK(type_of(a / b, int32, int64) == float32);
    CHECK(type_of(a * 0.5, uint16) == float32);
    CHECK(type_of(a * cast(0.5, float64), uint16) == float64);
    CHECK(type_of(a + b, float32, float64) == float64);
    CHECK(type_of(pow(a, 2), uint8) == float32);
    CHECK(type_of(a < b, float64, int64) == uint8);
    CHECK(type_of(max(a, b), uint16, int8) == int32);
    CHECK(type_of(clip(a, 10, 4095), uint16) == uint16);
    CHECK(type_of(where(a > 5, a, -1), uint16) == int64);
}

TEST_CASE("64-bit arithmetic is exact, and saturates where it must") {
    using Signed = std::int64_t;
    using Unsigned = std::uint64_t;
    constexpr Signed large = (Signed{1} << 62) + 12345;
    const auto a = input(0);
    const auto b = input(1);
    const Image signs = row_of<Signed>({large, lowest<Signed>, highest<Signed>, -3});
    const Image sizes = row_of<Unsigned>({1, highest<Unsigned>, Unsigned{1} << 63U, 0});
    expect<Signed>(a + b, {signs, sizes}, {large + 1, highest<Signed>, highest<Signed>, -3});
    expect<Signed>(a - b, {signs, sizes}, {large - 1, lowest<Signed>, -1, -3});
    expect<Signed>(a * -2, {signs}, {lowest<Signed>, highest<Signed>, lowest<Signed>, 6});
    expect<Unsigned>(a + 1, {sizes}, {2, highest<Unsigned>, (Unsigned{1} << 63U) + 1, 1});
    expect<std::uint8_t>(a < b, {signs, sizes}, {0, 1, 1, 1});
    expect<Unsigned>(abs(a), {signs}, {large, Unsigned{1} << 63U, highest<Signed>, 3});
}

TEMPLATE_TEST_CASE("the lowest integer keeps its magnitude in whatever follows abs", "",
                   std::int8_t, std::int16_t, std::int32_t, std::int64_t) {
    const std::vector images{row_of<TestType>({lowest<TestType>, -3, 4})};
    const Expression size = abs(input());
    const float most = -static_cast<float>(lowest<TestType>);
    expect<float>(size * 0.5, images, {most / 2, 1.5, 2});
    expect<double>(cast(size, float64), images, {most, 3, 4});
    expect<float>(cast(size + size - size / 2, float32), images, {most * 1.5F, 4.5, 6});
    expect<float>(cast(floor_divide(size, 2), float32), images, {most / 2, 1, 2});
    expect<float>(cast(cast(size, uint64), float32), images, {most, 3, 4});
    expect<std::int8_t>(cast(size, int8), images, {127, 3, 4});
    expect<std::uint8_t>(size > 3, images, {1, 0, 1});
}

TEST_CASE("a uint32 that is added to itself stays positive") {
    expect<std::int64_t>(input() + input(), {row_of<std::uint32_t>({highest<std::uint32_t>, 3})},
                         {8589934590, 6});
}

TEST_CASE("casts round halves away from zero and saturate") {
    const Image floats =
        row_of<float>({0.5F, 2.5F, -2.5F, 0.49999997F, 126.5F, 300, -infinity, not_a_number});
    expect<std::int8_t>(cast(input(), int8), {floats}, {1, 3, -3, 0, 127, 127, -128, 0});
    expect<std::uint8_t>(cast(input(), uint8), {row_of<std::int32_t>({-1, 7, 256})}, {0, 7, 255});
    const Image typed = device().run(Calc{.expression = input(), .type = int8}, floats);
    CHECK(values<std::int8_t>(typed) == std::vector<std::int8_t>{1, 3, -3, 0, 127, 127, -128, 0});
}

TEST_CASE("minimum and maximum pass NaN on, and where takes it as true") {
    const auto a = input(0);
    const auto b = input(1);
    const std::vector images{row_of<float>({1, not_a_number, 0}),
                             row_of<float>({not_a_number, 2, 3})};
    expect<float>(min(a, b), images, {not_a_number, not_a_number, 0});
    expect<float>(max(a, b), images, {not_a_number, not_a_number, 3});
    expect<float>(where(a, 5, -b), images, {5, 5, -3});
}

TEST_CASE("roots, exponentials, logarithms and powers are accurate") {
    const auto a = input();
    expect<float>(sqrt(a) + exp(-a) + log(a) + pow(a, 1.5), {row_of<std::uint8_t>({1, 4})},
                  {2.3678794F, 11.40461F}, 2e-5);
    expect<float>(pow(a, 2), {row_of<std::int16_t>({-4095, 3})}, {16769025, 9});
}

TEST_CASE("a product and a sum are rounded separately") {
    // Contracted into one operation, this would be -2^-46.
    const float near_one = 1 + 0x1p-23F;
    expect<float>(input() * (1 - 0x1p-23) - 1, {row_of<float>({near_one})}, {0});
}

TEST_CASE("an expression is a step of a pipeline") {
    const Image image = row_of<std::uint8_t>({1, 9, 2, 3});
    const Operation pipeline = Maximum{} | (input(0) - input(1));
    CHECK(values<std::int16_t>(device().run(pipeline, {image, image})) ==
          std::vector<std::int16_t>{8, 0, 7, 0});
}

TEST_CASE("the result takes its voxel size and channel names from an image that they fit") {
    const ImageInfo gain{.shape = {.x = 4}, .spacing = {.x = 9}, .channel_names = {"gain"}};
    const ImageInfo image{
        .shape = {.c = 2, .x = 4}, .spacing = {.x = 0.5}, .channel_names = {"red", "green"}};
    const ImageInfo result = Operation(input(0) * input(1)).output({gain, image});
    CHECK(result.spacing == image.spacing);
    CHECK(result.channel_names == image.channel_names);
}

TEST_CASE("wrong images and oversized expressions are refused") {
    const Operation sum = input(0) + input(1);
    CHECK_THROWS_WITH(
        sum.output({ImageInfo{.shape = {.y = 2, .x = 3}}, {.shape = {.y = 4, .x = 3}}}),
        contains("2x3 and 4x3 differ along y"));
    CHECK_THROWS_WITH(sum.output(ImageInfo{}), contains("takes 2"));
    CHECK_THROWS_WITH(Operation(Expression(2) * 3), contains("is the number 6"));
    CHECK_THROWS_WITH(input(16), contains("at most 16"));

    const auto chain = [](int length) {
        Expression total = input();
        for (int i = 0; i < length; ++i) {
            total = total + i;
        }
        return Operation(total);
    };
    CHECK_NOTHROW(chain(499));
    CHECK_THROWS_WITH(chain(500), contains("more than 1000"));
    CHECK_THROWS_WITH(chain(1000000), contains("more than 1000"));
}
