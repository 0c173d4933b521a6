#include "support/contexts.hpp"
#include "support/images.hpp"

#include <climg/project.hpp>

#include <cmath>

using namespace climg;

TEST_CASE("projected extrema are exact, and skip NaN") {
    ON_BOTH_PATHS(context);
    constexpr std::int64_t large = (std::int64_t{1} << 62) + 12345;
    const Image wide = image_of<std::int64_t>({.z = 3}, {large, large + 1, large - 1});
    CHECK(difference(context.run(Project{}, wide), row_of<std::int64_t>({large + 1})) == same);

    const Image gaps = image_of<float>({.y = 2, .x = 3}, {NAN, 2, 1, NAN, NAN, NAN});
    CHECK(difference(context.run(Project{Axis::x, Reduction::minimum}, gaps),
                     image_of<float>({.y = 2}, {1, NAN})) == same);
}

TEST_CASE("a projected sum loses no small terms, and keeps infinity and NaN") {
    ON_BOTH_PATHS(context);
    const Axis axis = GENERATE(Axis::z, Axis::x);
    Shape shape{.y = 3};
    shape[axis] = 1001;
    Image input = filled(shape, 1.0F);
    pixel<float>(input, {.y = 0}) = 1 << 24;
    pixel<float>(input, {.y = 1}) = INFINITY;
    pixel<float>(input, {.y = 2}) = NAN;
    CHECK(difference(context.run(Project{axis, Reduction::sum}, input),
                     image_of<float>({.y = 3}, {(1 << 24) + 1000, INFINITY, NAN})) == same);
}

TEST_CASE("a projection that is unlikely to be what was meant draws a notice") {
    const auto notices = [](const Project& project, const Shape& shape, PixelType type) {
        std::string all;
        const Context context({.device = "reference", .log = [&](auto words) { all += words; }});
        static_cast<void>(context.run(project, Image(shape, type)));
        return all;
    };
    using enum PixelType;
    const Shape stack{.z = 3, .y = 2, .x = 2};
    CHECK_THAT(notices({.reduction = Reduction::sum}, stack, uint8),
               contains("stays uint8") && contains("--type"));
    CHECK(notices({.reduction = Reduction::sum, .type = float32}, stack, uint8).empty());
    CHECK(notices({.reduction = Reduction::sum}, stack, float32).empty());
    CHECK(notices({.reduction = Reduction::mean}, stack, uint8).empty());

    CHECK_THAT(notices({}, {.t = 3, .y = 2, .x = 2}, uint8),
               contains("only a copy") && contains("frames") && contains("--axis t"));
    CHECK_THAT(notices({.axis = Axis::y}, {.x = 2}, uint8), contains("length 1 along y"));
}
