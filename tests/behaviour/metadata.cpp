// The frame interval and the channels' descriptions stay for as long as they are true.

#include "ops/registry.hpp"
#include "support/contexts.hpp"

#include <climg/climg.hpp>

#include <set>

using namespace climg;

namespace {

const ChannelInfo cyan_channel{
    .colour = Colour{0, 255, 255}, .range = DisplayRange{5, 900}, .emission = 480};
const ChannelInfo red_channel{
    .colour = Colour{255, 0, 0}, .range = DisplayRange{0, 200}, .excitation = 561};

ImageInfo time_lapse() {
    return {.shape = {6, 2, 12, 40, 40},
            .type = PixelType::uint16,
            .spacing = {0.25, 0.125, 0.1, Unit::um},
            .channel_names = {"c0", "c1"},
            .frame_interval = 30,
            .channels = {cyan_channel, red_channel}};
}

ImageInfo time_lapse_after(const Operation& operation) {
    return operation.output(std::vector(operation.arity(), time_lapse()));
}

} // namespace

TEST_CASE(
    "every operation keeps the interval and the colours, and the range if it keeps the scale") {
    const std::set<std::string> on_the_same_scale{
        "affine", "closing",   "deskew",        "flip",    "gaussian",   "isotropic", "maximum",
        "mean",   "median",    "minimum",       "opening", "percentile", "project",   "rotate",
        "shift",  "stabilize", "spline_filter", "warp",    "zoom"};
    // These have tests of their own below.
    const std::set<std::string> rearranging{"cast", "concatenate", "crop", "transpose"};
    for (const ops::Entry& entry : ops::registry()) {
        if (entry.result == ops::Result::table || rearranging.contains(entry.name)) {
            continue;
        }
        INFO(entry.name);
        const ImageInfo result = time_lapse_after(entry.make(entry.parse(entry.examples.front())));
        CHECK(result.frame_interval == 30);
        REQUIRE(!result.channels.empty());
        CHECK(result.channels.front().colour == cyan_channel.colour);
        CHECK(result.channels.front().emission == 480);
        CHECK(result.channels.front().range.has_value() == on_the_same_scale.contains(entry.name));
    }
}

TEST_CASE("the interval follows the frames") {
    CHECK(time_lapse_after(Crop{.t = Slice{.step = -2}}).frame_interval == 60);
    CHECK(time_lapse_after(Concatenate{.axis = Axis::t}).frame_interval == 30);
    CHECK(time_lapse_after(Transpose{{Axis::x, Axis::y}}).frame_interval == 30);
    CHECK(!time_lapse_after(Transpose{{Axis::z, Axis::t}}).frame_interval);
    CHECK(!time_lapse_after(Project{.axis = Axis::t}).frame_interval);
}

TEST_CASE("descriptions follow their channels") {
    CHECK(time_lapse_after(Crop{.c = 1}).channels == std::vector{red_channel});
    CHECK(time_lapse_after(Flip{Axis::c}).channels == std::vector{red_channel, cyan_channel});
    CHECK(time_lapse_after(Transpose{{Axis::z, Axis::c}}).channels.empty());
    CHECK(time_lapse_after(Project{.axis = Axis::c}).channels.empty());

    ImageInfo bare = time_lapse();
    bare.channels.clear();
    bare.frame_interval.reset();
    const ImageInfo joined = Operation(Concatenate{.axis = Axis::c}).output({bare, time_lapse()});
    CHECK(joined.channels == std::vector<ChannelInfo>{{}, {}, cyan_channel, red_channel});
    CHECK(joined.frame_interval == 30);

    const Image image(time_lapse());
    CHECK(image.view().crop({{.c = 1}, {}}).info().channels == std::vector{red_channel});
}

TEST_CASE("a range goes when the values leave its scale") {
    const auto keeps_range = [](const Operation& operation) {
        return time_lapse_after(operation).channels.front().range.has_value();
    };
    CHECK(keeps_range(Cast{PixelType::float32}));
    CHECK(keeps_range(Cast{PixelType::int16}));
    CHECK(!keeps_range(Cast{PixelType::uint8}));
    CHECK(!keeps_range(input(0) * 2));
    CHECK(!keeps_range(Project{.reduction = Reduction::sum}));
}

TEST_CASE("a device's result is described as the CPU path's is") {
    const Image image(time_lapse());
    for (const Operation& operation :
         std::vector<Operation>{TopHat{.footprint = box({2, 2})},
                                Gaussian{.sigma = 1} | Threshold{}, Zoom{.factor = 0.5}}) {
        CHECK(device().run(operation, image).info() == time_lapse_after(operation));
    }
}
