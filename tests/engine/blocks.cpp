// Sources and sinks that state their natural block.

#include "support/contexts.hpp"
#include "support/images.hpp"
#include "support/streams.hpp"

#include <climg/climg.hpp>

using namespace climg;

namespace {

/// How often a stack of compressed pages is decoded, with a budget of about eight pages.
double times_decoded(const Context& context, const Operation& operation, const Shape& block) {
    const Image image = noise({.z = 64, .y = 96, .x = 128}, PixelType::uint16);
    CountingSource source(image, block);
    GatheringSink sink;
    context.run(operation, source, sink, {.memory = 200'000});
    CHECK(difference(sink.image, context.run(operation, image)) == same);
    return source.times_decoded();
}

} // namespace

TEST_CASE("a projection reads each page once, and has the bits of one in memory") {
    ON_BOTH_PATHS(context);
    const Reduction reduction = GENERATE(Reduction::maximum, Reduction::mean, Reduction::std);
    CHECK(times_decoded(context, Project{.reduction = reduction}, {.y = 96, .x = 128}) == 1);
}

TEST_CASE("work that cuts across blocks decodes them less than twice") {
    ON_BOTH_PATHS(context);
    const Operation operation = GENERATE(as<Operation>(), Maximum{.footprint = box(5)},
                                         Rotate{.degrees = 30}, Transpose{{Axis::x, Axis::z}});
    const Shape block =
        GENERATE(Shape{.y = 96, .x = 128}, Shape{.x = 128}, Shape{.z = 16, .y = 32, .x = 32});
    CAPTURE(block);
    CHECK(times_decoded(context, operation, block) < 2);
}

TEST_CASE("a sink gets whole blocks") {
    ON_BOTH_PATHS(context);
    CountingSource source(noise({.z = 10, .y = 100, .x = 100}, PixelType::uint16));
    ChunkedSink sink(GENERATE(Shape{.z = 4, .y = 24, .x = 32}, Shape{.z = 10, .y = 16, .x = 16}));
    context.run(Maximum{.footprint = box(1)}, source, sink, {.memory = 200'000});
    CHECK(source.reads > 2);
    CHECK(sink.times_encoded() == 1);
}

TEST_CASE("a block without pixels is refused") {
    CountingSource source(noise({.x = 5}, PixelType::uint8), {.y = 0});
    GatheringSink sink;
    CHECK_THROWS_WITH(cpu_path().run(Operation(), source, sink), contains("length 0 along y"));
}
