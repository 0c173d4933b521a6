// Pipelines that branch, and inputs of mixed kinds.

#include "support/contexts.hpp"
#include "support/images.hpp"
#include "support/streams.hpp"

#include <climg/climg.hpp>

using namespace climg;

TEST_CASE("a pipeline that branches equals its operations run one by one") {
    ON_BOTH_PATHS(context);
    const Image image = noise({.z = 5, .y = 200, .x = 210}, PixelType::uint8);
    const Operation blur = Gaussian{.sigma = 1};
    const Operation product = Calc{input(0) * input(1)};
    const Image blurred = context.run(blur, image);
    const Image mask = context.run(Threshold{}, blurred);
    const Image expected = context.run(product, std::vector<ConstImageView>{blurred, mask});

    const Branch smooth = Branch::input() | blur;
    const Operation masked = combine(product, {smooth, smooth | Threshold{}});
    CHECK(masked.output(image.info()) == expected.info());
    CHECK(difference(context.run(masked, image), expected) == same);
    CHECK(difference(context.run(masked, image, {.memory = 100'000}), expected) == same);
}

TEST_CASE("a branch that is used twice is computed once") {
    const DeviceImage image = ::device().upload(noise({.y = 50, .x = 60}, PixelType::float32));
    const auto launches = [&](const Operation& operation) {
        ::device().reset_statistics();
        static_cast<void>(::device().run(operation, image));
        return ::device().statistics().launches;
    };
    const Operation sum = Calc{input(0) + input(1)};
    const Branch once = Branch::input() | Flip{Axis::x};
    const Branch again = Branch::input() | Flip{Axis::x};
    CHECK(launches(combine(sum, {once, once})) < launches(combine(sum, {once, again})));
    CHECK_THROWS_AS(combine(sum, {once}), InvalidArgument);
}

TEST_CASE("host images, resident images and sources mix in one call") {
    ON_BOTH_PATHS(context);
    const Shape shape{.z = 3, .y = 40, .x = 50};
    const std::vector images{noise(shape, PixelType::uint8, 1), noise(shape, PixelType::uint8, 2),
                             noise(shape, PixelType::uint8, 3)};
    const Operation mix = Calc{input(0) + 2 * input(1) - input(2)};
    const Image expected =
        context.run(mix, std::vector<ConstImageView>(images.begin(), images.end()));
    const DeviceImage resident = context.upload(images[1].view());
    CountingSource source(images[2]);
    const RunOptions options{.memory = GENERATE(0U, 10'000U)};
    CHECK(difference(context.run(mix, {images[0], resident, source}, options), expected) == same);
    CHECK(context.measure(mix | Summarize{}, {images[0], resident, source}) ==
          context.measure(Summarize{}, expected));
}
