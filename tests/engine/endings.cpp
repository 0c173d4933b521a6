// Steps that change each pixel by itself are done by the kernel before them.

#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/images.hpp"

#include <climg/climg.hpp>

#include <limits>

using namespace climg;

namespace {

constexpr Shape small_stack{.z = 3, .y = 37, .x = 150};

/// Runs the steps as a pipeline, checks that against running them one by one, and tells how many
/// launches the pipeline saved.
std::uint64_t saved_by_joining(const std::vector<Operation>& steps, const Image& image) {
    Operation pipeline;
    Image expected(image.view());
    device().reset_statistics();
    for (const Operation& step : steps) {
        expected = device().run(step, expected);
        pipeline = pipeline | step;
    }
    const std::uint64_t apart = device().statistics().launches;
    device().reset_statistics();
    CHECK(difference(device().run(pipeline, image), expected) == same);
    CHECK(device().statistics().retries == 0);
    return apart - device().statistics().launches;
}

} // namespace

TEST_CASE("arithmetic, a cast and a threshold after a filter take no pass of their own") {
    const Operation first =
        GENERATE(Operation(TopHat{.footprint = box({2, 2})}),
                 Operation(Maximum{.footprint = ball({3, 3})}), Operation(Gaussian{.sigma = 1}),
                 Operation(Zoom{.factor = 1.5}), Operation(Rotate{.degrees = 20, .fill = 9000}));
    CHECK(saved_by_joining(
              {first, input() / 100 - 3.5, cast(input(), PixelType::int8), Threshold{.level = 40}},
              noise(small_stack, PixelType::uint16)) == 3);
}

TEST_CASE("other numbers in an ending need no compiling") {
    const Image image = noise(small_stack, PixelType::uint16);
    const auto with = [&](int number) {
        return device().run(Maximum{.footprint = box({2, 2})} | input() * (number + 0.5) |
                                Threshold{.level = 60000 * number},
                            image);
    };
    const Image first = with(1);
    device().reset_statistics();
    CHECK(difference(with(2), first) != same);
    CHECK(device().statistics().compiles == 0);
}

TEST_CASE("a threshold as an ending tells apart what the threshold alone does") {
    using Limits = std::numeric_limits<float>;
    const Image floats = row_of<float>({-Limits::infinity(), -1, -Limits::denorm_min(), -0.0F, 0,
                                        Limits::denorm_min(), 1, Limits::infinity(),
                                        Limits::quiet_NaN(), -Limits::quiet_NaN()});
    const Operation copy = Minimum{.footprint = box(0)};
    for (const double level : {-1.0, 0.0, 1.0, std::numeric_limits<double>::infinity()}) {
        CHECK(saved_by_joining({copy, Threshold{.level = level}}, floats) == 1);
    }
    for (const int level : {-200, -1, 127}) {
        CHECK(saved_by_joining({copy, Threshold{.level = level}},
                               row_of<std::int8_t>({-128, -1, 0, 127})) == 1);
    }
}

TEST_CASE("a step stays apart if there is no room for its numbers") {
    const Expression five = ((input() * 1.5 + 2) * 3 + 4) * 5;
    CHECK(saved_by_joining({Maximum{.footprint = box({2, 2})}, five, five},
                           noise(small_stack, PixelType::uint16)) == 1);
}

TEST_CASE("Statistics tell how many bytes the steps are planned to move") {
    const Image image = noise(small_stack, PixelType::uint16);
    const std::uint64_t pixels = small_stack.pixels();
    const auto bytes = [&](const Operation& operation) {
        device().reset_statistics();
        static_cast<void>(device().run(operation, device().upload(image)).download());
        const Statistics counts = device().statistics();
        return std::pair(counts.bytes_planned, counts.bytes_least);
    };
    const Maximum filter{.footprint = box({2, 2})};
    CHECK(bytes(filter) == std::pair(4 * pixels, 4 * pixels));
    CHECK(bytes(filter | filter) == std::pair(8 * pixels, 4 * pixels));
    CHECK(bytes(filter | Threshold{.level = 9}) == std::pair(3 * pixels, 3 * pixels));
}
