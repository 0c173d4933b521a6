// The caller's own memory, however it is laid out.

#include "support/contexts.hpp"
#include "support/images.hpp"

#include <climg/climg.hpp>

#include <array>

using namespace climg;
using enum PixelType;

namespace {

const ImageInfo info{.shape = {.c = 3, .z = 6, .y = 40, .x = 50}, .type = uint16};

/// Where the pixels of `info` lie in a block of bytes.
struct Layout {
    const char* name;
    Index start;
    Strides strides;
};

constexpr std::array layouts{
    Layout{"dense", 0, {0, 24000, 4000, 100, 2}},
    Layout{"unaligned", 1, {0, 24000, 4000, 100, 2}},
    Layout{"padded rows", 64, {0, 36000, 6000, 128, 2}},
    Layout{"odd row length", 0, {0, 36000, 6000, 101, 2}},
    Layout{"interleaved channels", 0, {0, 2, 12000, 300, 6}},
    Layout{"column-major", 0, {0, 2, 6, 36, 1440}},
    Layout{"backwards", 71998, {0, -24000, -4000, -100, -2}},
    Layout{"bottom-up", 3900, {0, 24000, 4000, -100, 2}},
};

Image block() {
    return noise({.x = 120000}, uint8, 5);
}

ImageView view_in(Image& bytes, const Layout& layout) {
    return {bytes.bytes().data() + layout.start, info, layout.strides};
}

RunOptions whole_or_tiled(bool tiled) {
    return {.memory = tiled ? std::size_t{64} << 10 : 0};
}

} // namespace

TEST_CASE("any layout can be read, and written without touching its gaps") {
    ON_BOTH_PATHS(context);
    const bool tiled = GENERATE(false, true);
    const TopHat tophat{.footprint = ball(2)};
    for (std::size_t i = 0; i < layouts.size(); ++i) {
        const Layout& from = layouts[i];
        const Layout& to = layouts[(i + 3) % layouts.size()];
        CAPTURE(tiled, from.name, to.name);
        Image input = block();
        Image output = block();
        Image expected = block();
        copy(cpu_path().run(tophat, Image(view_in(input, from))), view_in(expected, to));
        context.run(tophat, view_in(input, from), view_in(output, to), whole_or_tiled(tiled));
        CHECK(difference(output, expected) == same);
        CHECK(difference(input, block()) == same);
    }
}

TEST_CASE("any layout can be uploaded and downloaded") {
    ON_BOTH_PATHS(context);
    for (const Layout& layout : layouts) {
        CAPTURE(layout.name);
        Image bytes = block();
        const ImageView view = view_in(bytes, layout);
        const DeviceImage resident = context.upload(view);
        CHECK(difference(resident.download(), view) == same);
        copy(Image(info), view);
        resident.download(view);
        CHECK(difference(bytes, block()) == same);
    }
}

TEST_CASE("an input may repeat its pixels through a stride of zero") {
    ON_BOTH_PATHS(context);
    const Image plane = noise({.y = 40, .x = 50}, uint16);
    const ConstImageView repeated(plane.bytes().data(), info, {.y = 100, .x = 2});
    const TopHat tophat{.footprint = ball(2)};
    CHECK(difference(context.run(tophat, repeated), cpu_path().run(tophat, Image(repeated))) ==
          same);
}

TEST_CASE("an output that overlaps its input gets the right answer") {
    ON_BOTH_PATHS(context);
    const bool tiled = GENERATE(false, true);
    const Layout shifted{"shifted by a row", 100, layouts[0].strides};
    for (const Operation& operation : {Operation(TopHat{.footprint = ball(2)}),
                                       Operation(Rotate{.degrees = 10, .crop = true})}) {
        for (const Layout& to : {layouts[0], shifted, layouts[6]}) {
            CAPTURE(tiled, to.name);
            Image bytes = block();
            const Image expected = context.run(operation, view_in(bytes, layouts[0]));
            context.run(operation, view_in(bytes, layouts[0]), view_in(bytes, to),
                        whole_or_tiled(tiled));
            CHECK(difference(view_in(bytes, to), expected) == same);
        }
    }
}

TEST_CASE("a resident image does not change with the pixels that it came from") {
    ON_BOTH_PATHS(context);
    Image original = apps::noise(info, 1);
    const DeviceImage resident = context.upload(original);
    copy(Image(info), original);
    Image downloaded = resident.download();
    CHECK(difference(downloaded, apps::noise(info, 1)) == same);
    copy(Image(info), downloaded);
    CHECK(difference(resident.download(), apps::noise(info, 1)) == same);
}
