#include "core/border.hpp"
#include "support/contexts.hpp"
#include "support/images.hpp"

#include <climg/climg.hpp>

#include <cmath>
#include <numeric>
#include <random>

using namespace climg;
using enum PixelType;

namespace {

const Spacing confocal{0.3, 0.1, 0.1, Unit::um};

void check_spacing(const Spacing& actual, double z, double y, double x) {
    CHECK(actual.z.value() == Approx(z));
    CHECK(actual.y.value() == Approx(y));
    CHECK(actual.x.value() == Approx(x));
    CHECK(actual.unit == Unit::um);
}

/// A smooth spot, one and a half pixels wide.
Image spot(const Shape& shape, const Point& centre) {
    Image image(shape, float32);
    for (Index i = 0; float& value : image.pixels<float>()) {
        const Index row = i / shape.x;
        const Index plane = row / shape.y;
        const double distance = std::hypot(static_cast<double>(plane) - centre.z,
                                           static_cast<double>(row % shape.y) - centre.y,
                                           static_cast<double>(i++ % shape.x) - centre.x);
        value = static_cast<float>(std::exp(-distance * distance / 4.5));
    }
    return image;
}

Point centre_of_mass(const Image& image) {
    const Shape& shape = image.shape();
    Point sum;
    double mass = 0;
    for (Index i = 0; const double value : image.pixels<float>()) {
        const Index row = i / shape.x;
        const Index plane = row / shape.y;
        sum.z += value * static_cast<double>(plane);
        sum.y += value * static_cast<double>(row % shape.y);
        sum.x += value * static_cast<double>(i++ % shape.x);
        mass += value;
    }
    return {sum.z / mass, sum.y / mass, sum.x / mass};
}

double distance(const Point& a, const Point& b) {
    return std::hypot(a.z - b.z, a.y - b.y, a.x - b.x);
}

} // namespace

TEST_CASE("a zoom keeps its edges as bright as they were") {
    ON_BOTH_PATHS(context);
    CHECK(values<float>(context.run(Zoom{.factor = 2}, row_of<float>({10, 20, 30, 40}))) ==
          std::vector<float>{10, 12.5, 17.5, 22.5, 27.5, 32.5, 37.5, 40});
}

TEST_CASE("a resized constant image stays constant to its last row") {
    ON_BOTH_PATHS(context);
    const int order = GENERATE(0, 1, 2, 3, 4, 5);
    const bool antialias = GENERATE(true, false);
    CAPTURE(order, antialias);
    const Zoom resize{.shape = {51, 40}, .antialias = antialias, .order = order};
    CHECK(difference(context.run(resize, filled({.y = 110, .x = 72}, 1.0F)),
                     filled({.y = 51, .x = 40}, 1.0F), 1e-5) == same);
}

TEST_CASE("shrinking averages instead of aliasing") {
    ON_BOTH_PATHS(context);
    const Image comb = row_of<float>({0, 0, 0, 100, 0, 0, 0, 100, 0, 0, 0, 100});
    CHECK(values<float>(context.run(Zoom{.factor = 0.25}, comb)) == std::vector<float>(3, 25));
    CHECK(values<float>(context.run(Zoom{.factor = 0.25, .antialias = false}, comb)) ==
          std::vector<float>(3, 0));
}

TEST_CASE("integers keep their type, and round instead of being truncated") {
    ON_BOTH_PATHS(context);
    const Image input = row_of<std::uint16_t>({0, 3, 0, 3});
    CHECK(difference(context.run(Shift{.by = 0.25}, input), row_of<std::uint16_t>({0, 2, 1, 2})) ==
          same);
    CHECK(difference(context.run(Shift{.by = 0.25, .fill = -1.5, .type = float32}, input),
                     row_of<float>({-1.5, 2.25, 0.75, 2.25})) == same);
    CHECK(difference(context.run(Shift{.by = 0.5}, row_of<std::int16_t>({0, 1, -2, -3})),
                     row_of<std::int16_t>({0, 1, -1, -3})) == same);
}

TEST_CASE("a spline's overshoot saturates") {
    ON_BOTH_PATHS(context);
    const Image step = row_of<std::uint16_t>({0, 0, 0, 65535, 65535, 65535});
    const auto result = values<std::uint16_t>(context.run(Shift{.by = 0.5, .order = 3}, step));
    CHECK(result[2] == 0);
    CHECK(result[4] == 65535);
}

TEST_CASE("nearest-neighbour breaks exact ties as SciPy does") {
    const Image input = row_of<std::uint16_t>({1, 2, 3, 4});
    for (const Border border : all_borders) {
        CAPTURE(to_string(border));
        const Affine halves{
            .matrix = {{1, 0, 0}, {0, 0.5, -7}}, .shape = {1, 36}, .order = 0, .border = border};
        CHECK(difference(device().run(halves, input), cpu_path().run(halves, input)) == same);
    }
}

TEST_CASE("beyond a nearest border, vectors give the bits that single pixels do") {
    const Shape shape = GENERATE(Shape{.z = 5, .y = 40, .x = 50}, Shape{.z = 2, .y = 1, .x = 70});
    Image input(shape, float32);
    std::minstd_rand random;
    for (float& value : input.pixels<float>()) {
        value = static_cast<float>(random());
    }
    input.pixels<float>().front() = std::numeric_limits<float>::quiet_NaN();
    const Affine tilt{.matrix = {{0.9, 0.1, 0.2, -3}, {-0.1, 0.8, 0.7, -9}, {0.2, -0.7, 1.3, -4}},
                      .border = Border::nearest};
    CHECK(difference(device().run(tilt, input), device().run(tilt, input, {.variant = "plain"})) ==
          same);
}

TEST_CASE("nearest-neighbour rounds up a coordinate that is a half as it was typed") {
    ON_BOTH_PATHS(context);
    constexpr Index side = 120;
    std::vector<std::uint16_t> ramp(side * side);
    std::iota(ramp.begin(), ramp.end(), std::uint16_t{0});
    const Image input = image_of({.y = side, .x = side}, ramp);
    // `source` gives the right pixel in whole numbers, where nothing is lost to rounding.
    const auto check = [&](const Operation& operation, const auto& source) {
        const Image output = context.run(operation, input);
        Image expected(output.info());
        for (Index y = 0; y < output.shape().y; ++y) {
            for (Index x = 0; x < output.shape().x; ++x) {
                pixel<std::uint16_t>(expected, {.y = y, .x = x}) =
                    pixel<std::uint16_t>(input, source(y, x));
            }
        }
        CHECK(difference(output, expected) == same);
    };
    check(Zoom{.factor = 1.5, .order = 0},
          [](Index y, Index x) { return Position{.y = (2 * y + 1) / 3, .x = (2 * x + 1) / 3}; });
    check(Affine{.matrix = {{0.7, 0}, {0, 0.7}}, .order = 0},
          [](Index y, Index x) { return Position{.y = (7 * y + 5) / 10, .x = (7 * x + 5) / 10}; });
    check(Affine{.matrix = {{0.7, 0.1, 0.3}, {0.3, 0.6, 1.1}}, .order = 0}, [](Index y, Index x) {
        return Position{.y = (7 * y + x + 8) / 10, .x = (3 * y + 6 * x + 16) / 10};
    });
}

TEST_CASE("nearest-neighbour picks the same pixels everywhere, at the very limit of a tie too") {
    const Image input = noise({.z = 20, .y = 70, .x = 70}, uint16);
    // Each coordinate is within a few 2^-32 of the point where a half begins to round down.
    const double limit = 0.5 - 0x1p-25;
    const double crumb = 0.37 * 0x1p-32;
    const Affine delicate{.matrix = {{1 - crumb, crumb, 0, limit},
                                     {crumb, 1 + crumb, -crumb, limit},
                                     {0, -crumb, 1 + crumb, limit}},
                          .order = 0};
    const Image expected = cpu_path().run(delicate, input);
    CHECK(difference(expected, input) != same);
    for (const std::string& variant : device().variants()) {
        CHECK(difference(device().run(delicate, input, {.variant = variant}), expected) == same);
    }
}

TEST_CASE("a length in a unit says whether the voxel size is missing, or only its unit") {
    const Operation shift = Shift{.by = Length(1, Unit::um)};
    CHECK_THROWS_WITH(shift.output({.shape = {.x = 9}}), contains("along x is unknown"));
    CHECK_THROWS_WITH(shift.output({.shape = {.x = 9}, .spacing = {.x = 0.1}}),
                      contains("along x lacks a unit"));
}

TEST_CASE("NaN spreads only to the outputs that give it weight") {
    ON_BOTH_PATHS(context);
    const Image input = row_of<float>({3, 6, NAN, 9, 12});
    // A third is not a double, so these coordinates only come close to the pixel centres.
    const Affine thirds{.matrix = {{1, 0, 0}, {0, 1.0 / 3, 0}}, .shape = {1, 13}};
    CHECK(difference(context.run(thirds, input),
                     row_of<float>({3, 4, 5, 6, NAN, NAN, NAN, NAN, NAN, 9, 10, 11, 12}),
                     1e-4) == same);
    CHECK(difference(context.run(Shift{.by = 1, .order = 3}, input),
                     row_of<float>({0, 3, 6, NAN, 9})) == same);
}

TEST_CASE("shears by quarters are exact, beside NaN and along the edge too") {
    Image input = converted(noise({.z = 7, .y = 19, .x = 45}, uint8), float32);
    for (std::size_t i = 0; i < input.pixels<float>().size(); i += 97) {
        input.pixels<float>()[i] = NAN;
    }
    // The second and third copy along some axes.
    for (const Matrix& matrix : {Matrix{{1, 0.25, 0.25, -5}, {0, 1, 0.25, -3}, {0.5, 0.25, 1, -4}},
                                 Matrix{{1, 0, 0.25, -5}, {0, 1, 0, 0}, {0, 1, 1, -9}},
                                 Matrix{{1, 0, 0, 0}, {0, 1, -0.25, 3}, {0, 0.25, -1, 44}}}) {
        const Affine shear{.matrix = matrix, .fill = 7};
        CHECK(difference(device().run(shear, input), cpu_path().run(shear, input)) == same);
    }
}

TEST_CASE("a coordinate a hair beyond the edge is inside") {
    ON_BOTH_PATHS(context);
    const Image ones = filled({.x = 3}, 1.0F);
    for (const double by : {5e-7, -5e-7}) {
        CHECK(difference(context.run(Shift{.by = by}, ones), ones, 1e-5) == same);
    }
    CHECK(pixel<float>(context.run(Shift{.by = 5e-6}, ones), {}) == 0);
}

TEST_CASE("coordinates stay accurate at the far end of a long axis") {
    const Image input = noise({.y = 2, .x = 65536}, float32);
    const Affine slant{.matrix = {{1, 1e-5, -0.3}, {0.1, 0.99993, 0.37}}, .border = Border::mirror};
    CHECK(difference(device().run(slant, input), cpu_path().run(slant, input), 0.1) == same);
}

TEST_CASE("a quarter turn is anticlockwise and exact") {
    ON_BOTH_PATHS(context);
    const Image input = image_of<float>({.y = 2, .x = 3}, {1, 2, 3, 4, NAN, 6});
    CHECK(difference(context.run(Rotate{.degrees = 90, .order = 3}, input),
                     image_of<float>({.y = 3, .x = 2}, {3, 6, 2, NAN, 1, 4})) == same);
}

TEST_CASE("quarter turns undo each other", "[property]") {
    ON_BOTH_PATHS(context);
    for (std::uint64_t seed = 0; seed < 18; ++seed) {
        CAPTURE(seed);
        std::mt19937_64 random(seed);
        const auto up_to = [&](std::uint64_t most) {
            return static_cast<Index>(1 + random() % most);
        };
        Image input = noise({.z = up_to(9), .y = up_to(20), .x = up_to(40)}, uint16, seed);
        input.set_spacing(seed % 2 == 0 ? confocal : Spacing{});
        Rotate turn{.degrees = 90.0 * static_cast<double>(up_to(9) - 5),
                    .plane = static_cast<Plane>(seed % 3),
                    .order = static_cast<int>(up_to(6) - 1)};
        const Image turned = context.run(turn, input);
        turn.degrees = -turn.degrees;
        const Image back = context.run(turn, turned);
        CHECK(difference(back, input) == same);
        CHECK(back.spacing() == input.spacing());
    }
}

TEST_CASE("whole shifts under grid-wrap undo each other", "[property]") {
    ON_BOTH_PATHS(context);
    const Image input = noise({.z = 3, .y = 5, .x = 7}, uint16);
    for (int by = -9; by <= 9; ++by) {
        const auto shift = [](double pixels) {
            return Shift{
                .by = {pixels, 2 * pixels, -pixels}, .order = 5, .border = Border::grid_wrap};
        };
        CHECK(difference(context.run(shift(by) | shift(-by), input), input) == same);
    }
}

TEST_CASE("a transform tells where a spot will land, without running") {
    ON_BOTH_PATHS(context);
    const Point start{9.2, 13.5, 11.3};
    const Image input = with_spacing(spot({.z = 20, .y = 26, .x = 28}, start), confocal);
    const std::vector<Transform> transforms{
        Rotate{.degrees = 30},
        Rotate{.degrees = -70, .plane = Plane::zx},
        Zoom{.factor = {1.5, 0.5, 2}},
        Shift{.by = {Length(0.3, Unit::um), Length(-1.5), Length(2)}},
        Isotropic{},
        Deskew{.degrees = 40, .step = Length(0.1, Unit::um)},
        Affine{.matrix = {{1, 0.1, 2}, {0, 0.9, 1}}, .forward = true}};
    for (const Transform& transform : transforms) {
        CAPTURE(transform.index());
        const Geometry geometry =
            std::visit([&](const auto& step) { return step.geometry(input.info()); }, transform);
        const auto operation =
            std::visit([](const auto& step) -> Operation { return step; }, transform);
        const Image output = context.run(operation, input);
        CHECK(output.shape() == geometry.shape);
        CHECK(output.spacing() == geometry.spacing);
        CHECK(output.info() == operation.output(input.info()));
        CHECK(distance(centre_of_mass(output), geometry.to_output(start)) < 0.02);
        CHECK(distance(geometry.to_input(geometry.to_output(start)), start) < 1e-9);
    }
}

TEST_CASE("the voxel size follows the transform") {
    const ImageInfo stack{.shape = {.z = 10, .y = 20, .x = 30}, .spacing = confocal};
    check_spacing(Zoom{.factor = {3, 1, 1}}.geometry(stack).spacing, 0.1, 0.1, 0.1);
    check_spacing(Zoom{.shape = {4, 20, 45}}.geometry(stack).spacing, 0.75, 0.1, 0.1 / 1.5);
    check_spacing(Isotropic{}.geometry(stack).spacing, 0.1, 0.1, 0.1);
    CHECK(Isotropic{}.geometry(stack).shape == Shape{.z = 30, .y = 20, .x = 30});
    check_spacing(Shift{.by = 0.5}.geometry(stack).spacing, 0.3, 0.1, 0.1);
    check_spacing(Rotate{.degrees = 90, .plane = Plane::zx}.geometry(stack).spacing, 0.1, 0.1, 0.3);
    check_spacing(Rotate{.degrees = 30, .plane = Plane::zx}.geometry(stack).spacing, 0.1, 0.1, 0.1);
    check_spacing(Rotate{.degrees = 30}.geometry(stack).spacing, 0.3, 0.1, 0.1);
    CHECK(Rotate{.degrees = 30}.geometry({.shape = stack.shape}).spacing == Spacing{});
}

TEST_CASE("a rotation keeps physical distances") {
    const ImageInfo stack{.shape = {.z = 10, .y = 20, .x = 30}, .spacing = confocal};
    const Geometry turned = Rotate{.degrees = 25, .plane = Plane::zy}.geometry(stack);
    const Point origin = turned.to_output({});
    CHECK(distance(turned.to_output({.z = 1}), origin) == Approx(3));
    CHECK(distance(turned.to_output({.z = 1, .y = 4}), origin) == Approx(5));
}

TEST_CASE("a zoomed size rounds halves to even, as SciPy's does") {
    const auto halved = [](Index x) {
        return Zoom{.factor = 0.5}.geometry({.shape = {.x = x}}).shape;
    };
    CHECK(halved(5) == Shape{.x = 2});
    CHECK(halved(7) == Shape{.x = 4});
}

TEST_CASE("every form of a matrix means the same") {
    const Image input = noise({.y = 6, .x = 7}, float32);
    const Image expected = cpu_path().run(Affine{.matrix = {{0.5, 0.25, 1}, {0, 2, -1}}}, input);
    for (const Affine& affine :
         {Affine{.matrix = {{0.5, 0.25, 1}, {0, 2, -1}, {0, 0, 1}}},
          Affine{.matrix = {{1, 0, 0, 0}, {0, 0.5, 0.25, 1}, {0, 0, 2, -1}}},
          Affine{.matrix = {{1, 0, 0, 0}, {0, 0.5, 0.25, 1}, {0, 0, 2, -1}, {0, 0, 0, 1}}},
          Affine{.matrix = {{2, -0.25, -2.25}, {0, 0.5, 0.5}}, .forward = true}}) {
        CHECK(difference(cpu_path().run(affine, input), expected) == same);
    }
}

TEST_CASE("a 2D matrix keeps slices apart, even without the prefilter") {
    const Image input = noise({.z = 3, .y = 6, .x = 7}, float32);
    const Affine blur{.matrix = {{1, 0}, {0, 1}}, .order = 3, .prefilter = false};
    const Region slice{{.z = 1}, {.y = 6, .x = 7}};
    CHECK(difference(cpu_path().run(blur, input).view().crop(slice),
                     cpu_path().run(blur, input.view().crop(slice))) == same);
}

TEST_CASE("composed transforms resample once") {
    ON_BOTH_PATHS(context);
    const Image input = noise({.z = 2, .y = 12, .x = 12}, float32);
    const Shift half{.by = {0, 0.5}};
    const Image once = context.run(compose(half, half), input);
    CHECK(difference(once, context.run(Shift{.by = {0, 1}}, input)) == same);
    CHECK(difference(once, context.run(half | half, input), 1) != same);

    const Rotate third{.degrees = 30, .crop = true};
    CHECK(difference(context.run(compose(compose(third, third), third), input),
                     context.run(Rotate{.degrees = 90}, input), 0.01) == same);
}

TEST_CASE("a composition applies its first step first") {
    const ImageInfo stack{.shape = {.z = 10, .y = 20, .x = 30}, .spacing = confocal};
    const Geometry first = Isotropic{}.geometry(stack);
    const Rotate turn{.degrees = 20, .plane = Plane::zx};
    const Geometry second = turn.geometry({.shape = first.shape, .spacing = first.spacing});
    const Geometry both = compose(Isotropic{}, turn).geometry(stack);
    CHECK(both.shape == second.shape);
    CHECK(both.spacing == second.spacing);
    CHECK(distance(both.to_output({1, 2, 3}), second.to_output(first.to_output({1, 2, 3}))) < 1e-9);
}
