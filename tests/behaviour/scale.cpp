// Many calls, many threads, many planes and many pixels.

#include "support/contexts.hpp"
#include "support/images.hpp"

#include <climg/climg.hpp>
#include <cstring>

#include <future>

using namespace climg;
using enum PixelType;

TEST_CASE("a rotation holds little more than its input and output") {
    const Context context = new_device();
    const Image input = noise({.z = 32, .y = 128, .x = 128}, float32);
    const Image output = context.run(Rotate{.degrees = 30}, input);
    const auto images = static_cast<double>(input.bytes().size() + output.bytes().size());
    // A device with memory of its own holds the result twice: there, and pinned on the host.
    const double copies = context.device().shares_memory ? 1.25 : 2.25;
    CHECK(static_cast<double>(context.statistics().peak_bytes_held) <= copies * images);
}

TEST_CASE("a thousand calls hold no more memory than the first few") {
    const Image input = noise({.z = 4, .y = 16, .x = 16}, float32);
    const auto call = [&](int times) {
        for (int i = 0; i < times; ++i) {
            (void)device().run(Rotate{.degrees = 30}, input);
        }
        return device().statistics();
    };
    const Statistics early = call(5);
    const Statistics late = call(1000);
    CHECK(late.bytes_held <= early.bytes_held);
    CHECK(late.allocations == early.allocations);
    CHECK(late.compiles == early.compiles);
}

TEST_CASE("a thousand small planes take no more launches than ten") {
    const auto launches = [](const Operation& operation, Index frames) {
        device().reset_statistics();
        (void)device().run(operation, noise({.t = frames, .y = 9, .x = 11}, uint16));
        return device().statistics().launches;
    };
    for (const Operation& operation :
         {Operation(TopHat{.footprint = ball(2)}), Operation(Zoom{.factor = 2})}) {
        CHECK(launches(operation, 1000) == launches(operation, 10));
    }
}

TEST_CASE("eight threads on one context get the results that one would", "[threads]") {
    const Context context = GENERATE(false, true) ? new_device() : cpu_path();
    const auto work = [&context](std::uint64_t seed) {
        const Image input =
            noise({.z = 5, .y = 40, .x = 30 + static_cast<Index>(seed)}, uint16, seed);
        const Operation operation =
            seed % 2 == 0 ? Operation(TopHat{.footprint = ball(2)}) : Rotate{.degrees = 10};
        return seed % 3 == 0 ? context.run(operation, context.upload(input)).download()
                             : context.run(operation, input);
    };
    constexpr std::uint64_t calls = 12;
    std::vector<std::future<std::vector<Image>>> threads(8);
    for (std::uint64_t first = 0; auto& thread : threads) {
        thread = std::async(std::launch::async, [&work, first] {
            std::vector<Image> results(calls);
            for (std::uint64_t seed = first; Image & result : results) {
                result = work(seed++);
            }
            return results;
        });
        first += calls;
    }
    for (std::uint64_t seed = 0; auto& thread : threads) {
        for (const Image& result : thread.get()) {
            CHECK(difference(result, work(seed++)) == same);
        }
    }
}

// It takes about 7 GiB of memory: `test_behaviour "[huge]"`.
TEST_CASE("a marker in the last of more than 2^31 voxels is found there", "[.huge]") {
    const Shape shape{.z = 513, .y = 2048, .x = 2049};
    const Position last{.z = shape.z - 1, .y = shape.y - 1, .x = shape.x - 1};
    Image input(shape, uint8);
    pixel<std::uint8_t>(input, last) = 200;

    const Region corner{{.z = last.z - 7, .y = last.y - 7, .x = last.x - 7},
                        {.z = 8, .y = 8, .x = 8}};
    const Image small(input.view().crop(corner));
    const auto lit = [](const Image& image) {
        constexpr std::uint8_t dark = 0;
        return apps::compare(image, {&dark, image.shape(), Strides{}}).wrong_pixels;
    };
    const auto check = [&](const Operation& operation, const Image& output) {
        const Image expected = cpu_path().run(operation, small);
        CHECK(difference(output.view().crop(corner), expected) == same);
        CHECK(lit(output) == lit(expected));
        CHECK(lit(expected) > 0);
    };
    for (const Operation& operation :
         {Operation(Maximum{}), Operation(TopHat{.footprint = ball(2)}),
          Operation(Shift{.by = -1.5})}) {
        check(operation, device().run(operation, input));
        if (input.bytes().size() <= device().device().largest_buffer) {
            check(operation, device().run(operation, device().upload(input)).download());
        }
    }
    const Image turned = device().run(Rotate{.degrees = 90, .plane = Plane::zx}, input);
    CHECK(pixel<std::uint8_t>(turned, {.z = 0, .y = last.y, .x = last.z}) == 200);
    CHECK(lit(turned) == 1);
}
