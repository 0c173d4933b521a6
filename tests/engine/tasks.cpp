// Stages in parts, as Dask runs them. Python's tests cover the kinds that public operations have.

#include "engine/schedule.hpp"
#include "engine/task.hpp"
#include "support/contexts.hpp"
#include "support/images.hpp"
#include "support/stages.hpp"
#include "support/streams.hpp"

using namespace climg;

TEST_CASE("a kept image is a stage, and a loop is one that takes whole volumes") {
    using Kind = engine::Schedule::Stage::Kind;
    const Image image = noise({.t = 3, .y = 20, .x = 30}, PixelType::uint8);
    const Operation operation = kept(Flip{Axis::x}) | repeated(Maximum{.footprint = box(1)}, 3);
    const engine::Schedule schedule(operation, {&image.info(), 1}, {});
    std::vector<Kind> kinds;
    for (const auto& stage : schedule.stages()) {
        kinds.push_back(stage.kind);
    }
    REQUIRE(kinds == std::vector{Kind::input, Kind::image, Kind::loop, Kind::image});
    const Region frame{{.t = 1}, {.y = 20, .x = 30}};
    CHECK(schedule.windows(2, {{.t = 1, .x = 4}, {.x = 2}}) ==
          std::map<std::size_t, Region>{{1, frame}});

    ON_BOTH_PATHS(context);
    CountingSource flipped(context.run(Flip{Axis::x}, image));
    const engine::Task task(context, operation, {image.info()}, {}, 2, {});
    const Image whole = context.run(operation, image);
    CHECK(difference(task.compute(frame, {flipped}), whole.view().crop(frame)) == same);
    CHECK(flipped.pixels_read == frame.shape.pixels());
}
