// Folds, kept images and loops: their results, memory and progress.

#include "support/stages.hpp"

#include "engine/tiling.hpp"
#include "support/contexts.hpp"
#include "support/images.hpp"
#include "support/streams.hpp"

using namespace climg;

namespace {

Image spots(const Shape& shape, PixelType type = PixelType::uint16) {
    return apps::sample(ops::Sample::Content::spots, {.shape = shape, .type = type}, 1);
}

/// A corridor that winds from the top left corner through every fourth row, and a seed there.
std::vector<Image> maze(const Shape& shape) {
    Image seed = filled<std::uint8_t>(shape, 0);
    Image corridor = seed;
    for (Index y = 0; y < shape.y; ++y) {
        for (Index x = 0; x < shape.x; ++x) {
            const Index door = y / 4 % 2 == 0 ? shape.x - 1 : 0;
            pixel<std::uint8_t>(corridor, {.y = y, .x = x}) = y % 4 == 0 || x == door ? 1 : 0;
        }
    }
    pixel<std::uint8_t>(seed, {}) = 1;
    return {seed, corridor};
}

/// A fold, a kept image, a loop and a last step.
Operation every_stage() {
    return kept(Gaussian{.sigma = 1}) | Threshold{} |
           repeated(Maximum{.footprint = box({0, 1})}, 2) | Flip{Axis::y};
}

} // namespace

TEST_CASE("the budget changes no bit of a run in stages, and is kept") {
    const Context context = GENERATE(false, true) ? new_device() : cpu_path();
    const Image image = spots({.t = 2, .z = 12, .y = 200, .x = 300});
    const Operation operation =
        GENERATE(as<Operation>(), every_stage(), Rescale{.percentiles = {1, 99}},
                 Operation(Cast{PixelType::float32}) | Gaussian{.sigma = 1} |
                     Threshold{ThresholdMethod::li});
    const Image expected(context.run(operation, image).view());
    for (const std::size_t memory : {8'000'000U, 2'000'000U, 600'000U}) {
        CAPTURE(context.device().name, memory);
        CountingSource source(image);
        GatheringSink sink;
        context.trim();
        context.reset_statistics();
        context.run(operation, source, sink, {.memory = memory});
        CHECK(difference(sink.image, expected) == same);
        // Where the device has memory of its own, it and the host each have the whole budget.
        CHECK(context.statistics().peak_bytes_held <=
              (context.device().shares_memory ? 1 : 2) * memory);
    }
}

TEST_CASE("a table is the same at any budget") {
    ON_BOTH_PATHS(context);
    const Image image = noise({.c = 2, .z = 9, .y = 150, .x = 170}, PixelType::float32);
    const Operation operation =
        GENERATE(as<Operation>(), Summarize{.percentiles = {5, 50}}, Histogram{}, ThresholdLevel{});
    CountingSource source(image);
    CHECK(context.measure(operation, source, {.memory = 500'000}) ==
          context.measure(operation, image));
    CHECK(source.reads > 4);
}

TEST_CASE("the budget that a refusal offers is enough for every stage") {
    ON_BOTH_PATHS(context);
    const Image image = spots({.z = 6, .y = 40, .x = 50});
    CountingSource source(image);
    GatheringSink sink;
    std::size_t offered = 0;
    try {
        context.run(every_stage(), source, sink, {.memory = 1});
    } catch (const engine::NoTileFits& refusal) {
        offered = refusal.needed;
    }
    REQUIRE(offered > 0);
    context.run(every_stage(), source, sink, {.memory = offered});
    CHECK(difference(sink.image, context.run(every_stage(), image)) == same);
}

TEST_CASE("a kept image is computed once, however often later tiles read it") {
    ON_BOTH_PATHS(context);
    const Image image = noise({.y = 300, .x = 300}, PixelType::uint16);
    const Operation wide = Maximum{.footprint = box({30, 30})};
    const auto pixels_read = [&](const Operation& first) {
        CountingSource source(image);
        GatheringSink sink;
        context.run(first | wide, source, sink, {.memory = 150'000});
        CHECK(difference(sink.image, context.run(Flip{Axis::x} | wide, image)) == same);
        return source.pixels_read;
    };
    CHECK(pixels_read(kept(Flip{Axis::x})) == image.shape().pixels());
    CHECK(pixels_read(Flip{Axis::x}) > image.shape().pixels());
}

TEST_CASE("a loop runs as often as it is told to, and leaves its input alone") {
    ON_BOTH_PATHS(context);
    const Image image = noise({.y = 40, .x = 70}, PixelType::uint8);
    const DeviceImage resident = context.upload(image.view());
    const Index times = GENERATE(0, 1, 2, 5);
    const Operation loop = repeated(Maximum{.footprint = box({1, 1})}, times);
    const auto radius = static_cast<double>(times);
    const Image expected = context.run(Maximum{.footprint = box({radius, radius})}, image);
    CHECK(difference(context.run(loop, resident).download(), expected) == same);
    CHECK(difference(context.run(loop, image, {.memory = 2000}), expected) == same);
    CHECK(difference(resident.download(), image) == same);
}

TEST_CASE("a loop goes on until nothing changes, and revisits only tiles near a change") {
    ON_BOTH_PATHS(context);
    const Shape shape{.y = 41, .x = 30};
    const std::vector<Image> images = maze(shape);
    const std::vector<ConstImageView> views(images.begin(), images.end());
    const auto tiles_in = [&](const Operation& operation, std::size_t memory) {
        context.reset_statistics();
        CHECK(difference(context.run(operation, views, {.memory = memory}), images[1]) == same);
        return context.statistics().tiles;
    };
    const auto rounds = static_cast<Index>(tiles_in(flood(), 0));
    CHECK(rounds > 300);
    CHECK(2 * tiles_in(flood(), 1200) < tiles_in(repeated(flood_once(), rounds), 1200));
}

TEST_CASE("a loop that does not settle within its limit is the device's fault") {
    const auto round = [](engine::Planner& planner, engine::Nodes images) -> const engine::Node& {
        return apply(planner, Flip{}, {images.front()});
    };
    const Operation restless = engine::make_operation(
        1, [&](engine::Planner& planner, engine::Nodes inputs) -> const engine::Node& {
            return planner.repeat({.round = round, .most_rounds = 5}, inputs);
        });
    CHECK_THROWS_WITH(cpu_path().run(restless, row_of<float>({1, 2})), contains("faulty"));
}

TEST_CASE("progress rises from 0 to 1 across stages, and any call can cancel") {
    ON_BOTH_PATHS(context);
    const Image image = spots({.z = 8, .y = 200, .x = 200});
    const auto run = [&](GatheringSink& sink, const std::function<bool(double)>& progress) {
        CountingSource source(image);
        context.run(every_stage(), source, sink, {.progress = progress, .memory = 500'000});
    };
    std::vector<double> seen;
    GatheringSink whole;
    run(whole, [&](double done) {
        seen.push_back(done);
        return true;
    });
    CHECK(std::is_sorted(seen.begin(), seen.end()));
    CHECK(seen.front() == 0);
    CHECK(seen.back() == 1);
    CHECK(std::adjacent_find(seen.begin(), seen.end(),
                             [](double a, double b) { return b - a > 0.25; }) == seen.end());

    for (const double limit : {0.1, 0.3, 0.5, 0.7, 0.9}) {
        GatheringSink sink;
        CHECK_THROWS_AS(run(sink, [=](double done) { return done < limit; }), Cancelled);
        CHECK_FALSE(sink.committed);
    }
    CHECK(difference(context.run(every_stage(), image), whole.image) == same);
}

TEST_CASE("a fold that finds no answer leaves the output unwritten") {
    ON_BOTH_PATHS(context);
    Image image = spots({.t = 3, .y = 9, .x = 9}, PixelType::float32);
    std::fill_n(&pixel<float>(image, {.t = 2}), 81, NAN);
    Image output = filled<std::uint8_t>(image.shape(), 7);
    CHECK_THROWS_WITH(context.run(Threshold{}, image, output),
                      contains("frame 2 of channel 0 holds nothing but NaN"));
    CHECK(difference(output, filled<std::uint8_t>(image.shape(), 7)) == same);
}

TEST_CASE("tables and images are not taken for each other") {
    const Image image = spots({.x = 9});
    CHECK_THROWS_WITH(cpu_path().run(Summarize{}, image), contains("call measure"));
    CHECK_THROWS_WITH(cpu_path().measure(Threshold{}, image), contains("call run"));
    CHECK_THROWS_WITH(Operation(Summarize{}) | Threshold{}, contains("the last of a pipeline"));
}
