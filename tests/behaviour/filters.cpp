#include "support/contexts.hpp"
#include "support/images.hpp"

#include <climg/filters.hpp>
#include <climg/gaussian.hpp>
#include <climg/geometry.hpp>
#include <climg/morphology.hpp>

#include <cmath>

using namespace climg;

TEST_CASE("a median of an even number of values takes the greater of the middle two") {
    ON_BOTH_PATHS(context);
    const Image row = row_of<std::uint8_t>({5, 1, 9, 3});
    const Median median{.footprint = box_of_size(4), .border = Border::grid_wrap};
    CHECK(values<std::uint8_t>(context.run(median, row)) == std::vector<std::uint8_t>(4, 5));
    CHECK(values<std::uint8_t>(context.run(Percentile{.percent = 100}, row)) ==
          std::vector<std::uint8_t>{5, 9, 9, 9});
}

TEST_CASE("a mean of integers loses no digit, and rounds halves away from zero") {
    ON_BOTH_PATHS(context);
    constexpr std::int64_t large = std::int64_t{1} << 62;
    const Image row = row_of<std::int64_t>({large, large + 1, -large - 4, -large - 5});
    CHECK(values<std::int64_t>(context.run(Mean{.footprint = box_of_size(2)}, row)) ==
          std::vector<std::int64_t>{large, large + 1, -2, -large - 5});
}

TEST_CASE("convolving one bright pixel gives the weights, and correlating mirrors them") {
    ON_BOTH_PATHS(context);
    const Image point = image_of<std::uint8_t>({.y = 3, .x = 3}, {0, 0, 0, 0, 1, 0, 0, 0, 0});
    Convolve convolve{.weights = {{1, 2, 3}, {4, -5, 6}, {7, 8, 9}}};
    CHECK(values<float>(context.run(convolve, point)) ==
          std::vector<float>{1, 2, 3, 4, -5, 6, 7, 8, 9});
    convolve.correlate = true;
    CHECK(values<float>(context.run(convolve, point)) ==
          std::vector<float>{9, 8, 7, 6, -5, 4, 3, 2, 1});
}

TEST_CASE("a step of 1 has an edge of 4 in a plane") {
    ON_BOTH_PATHS(context);
    const Image step = image_of<std::uint8_t>({.y = 2, .x = 4}, {0, 0, 1, 1, 0, 0, 1, 1});
    const Image edges = image_of<float>(step.shape(), {0, 4, 4, 0, 0, 4, 4, 0});
    CHECK(difference(context.run(Sobel{}, step), edges, 1e-5) == same);
    CHECK(values<float>(context.run(Laplace{}, step)) ==
          std::vector<float>{0, 1, -1, 0, 0, 1, -1, 0});
    CHECK(difference(context.run(Laplace{.sigma = 0}, step), context.run(Laplace{}, step)) == same);
}

TEST_CASE("a rolling ball leaves a narrow peak, and nothing of a flat background") {
    ON_BOTH_PATHS(context);
    Image scene = filled<std::uint16_t>({.y = 20, .x = 20}, 300);
    Image peak = filled<std::uint16_t>(scene.shape(), 0);
    pixel<std::uint16_t>(scene, {.y = 8, .x = 11}) = 1300;
    pixel<std::uint16_t>(peak, {.y = 8, .x = 11}) = 1000;
    CHECK(difference(context.run(RollingBall{.radius = 8, .smooth = false}, scene), peak) == same);
}

TEST_CASE("senseless weights, percentiles, footprints and coordinates are refused") {
    const Image image = noise({.y = 4, .x = 5}, PixelType::uint8);
    const auto run = [&](const Operation& operation) { return cpu_path().run(operation, image); };
    CHECK_THROWS_WITH((Weights{{1, 2}, {3}}), contains("rows of 2 and 1"));
    CHECK_THROWS_WITH((Weights{{1, std::nan("")}}), contains("finite"));
    CHECK_THROWS_WITH(run(Percentile{.percent = 101}), contains("101"));
    CHECK_THROWS_WITH(run(Median{.footprint = box(200)}), contains("150000"));
    CHECK_THROWS_WITH(run(Median{.footprint = structure({{1, 2, 1}})}), contains("heights"));
    CHECK_THROWS_WITH(run(RollingBall{.radius = 0}), contains("radius is 0"));
    CHECK_THROWS_WITH(run(Gaussian{.sigma = 2, .derivative = {1, 0, 0}}),
                      contains("length of 1 along z"));
    const Image places = noise({.c = 4, .y = 2, .x = 2}, PixelType::float32);
    CHECK_THROWS_WITH(cpu_path().run(Warp{}, {image, places}), contains("4 channels"));
}
