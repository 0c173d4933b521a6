// What a program needs that filters frames as they arrive.

#include "common/cases.hpp"
#include "support/catch.hpp"
#include "support/contexts.hpp"

#include <climg/climg.hpp>

using namespace climg;

TEST_CASE("a resident image can be declared first and assigned later") {
    ON_BOTH_PATHS(context);
    DeviceImage latest;
    CHECK(latest.empty());
    CHECK(latest.info() == ImageInfo());

    Image frame({.y = 2, .x = 3}, PixelType::uint8);
    frame.pixels<std::uint8_t>()[4] = 7;
    latest = context.upload(frame);
    CHECK_FALSE(latest.empty());
    CHECK(latest.download().pixels<std::uint8_t>()[4] == 7);
}

TEST_CASE("using an empty resident image is a clear error") {
    ON_BOTH_PATHS(context);
    const DeviceImage nothing;
    Image room({}, PixelType::float32);
    CHECK_THROWS_WITH(nothing.download(), contains("is empty"));
    CHECK_THROWS_WITH(nothing.download(room), contains("is empty"));
    CHECK_THROWS_WITH(context.run(Gaussian{.sigma = 1}, nothing), contains("is empty"));
    CHECK_THROWS_AS(context.measure(Summarize{}, nothing), InvalidArgument);
}

TEST_CASE("the first frame after prepare compiles nothing") {
    for (const ops::Entry& entry : ops::registry()) {
        const apps::Case checked = apps::make_cases(entry, apps::Effort::normal).at(1);
        INFO(apps::describe(entry, checked));
        const Operation operation = entry.make(entry.parse(checked.example));
        const std::vector<Image> frames = apps::make_inputs(entry, checked, false);
        const Context context = new_device();
        std::vector<ImageInfo> infos;
        std::vector<AnyImage> on_host;
        std::vector<AnyImage> resident;
        for (const Image& frame : frames) {
            infos.push_back(frame.info());
            on_host.emplace_back(frame);
            resident.emplace_back(context.upload(frame));
        }

        context.prepare(operation, infos);
        context.reset_statistics();
        for (const auto& inputs : {on_host, resident}) {
            if (operation.gives_table()) {
                static_cast<void>(context.measure(operation, inputs));
            } else {
                static_cast<void>(context.run(operation, inputs));
            }
        }
        CHECK(context.statistics().compiles == 0);
    }
}

TEST_CASE("prepare refuses what a run would refuse") {
    ON_BOTH_PATHS(context);
    const ImageInfo frame{.shape = {.y = 8, .x = 8}, .type = PixelType::uint16};
    CHECK_THROWS_AS(context.prepare(Gaussian{.sigma = Length{2, Unit::um}}, frame),
                    InvalidArgument);
    CHECK_THROWS_AS(context.prepare(Gaussian{.sigma = 2}, {frame, frame}), InvalidArgument);
}
