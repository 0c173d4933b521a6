// tests/python compares deconvolution and registration with known truths. These tests need the
// context's statistics, or the C++ interface.

#include "common/samples.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/images.hpp"

#include <climg/climg.hpp>

using namespace climg;
using enum PixelType;

namespace {

/// Positive, and with a sum of about 1.
Weights weights_of(const Shape& shape) {
    Image weights = apps::noise({.shape = shape, .type = float64}, 3);
    for (double& weight : weights.pixels<double>()) {
        weight = std::abs(weight) / 500 / static_cast<double>(shape.pixels());
    }
    return Weights(weights.view());
}

Image spots(const Shape& shape) {
    return apps::sample(ops::Sample::Content::spots, {.shape = shape, .type = float32}, 1);
}

} // namespace

TEST_CASE("a large convolution is right for every radix, and for the longest lines") {
    // With these sizes and a border of zeros, one block has exactly the length that is named.
    const auto [image, kernel] = GENERATE(table<Shape, Shape>({
        {{.y = 128 - 20, .x = 252 - 20}, {.y = 41, .x = 41}},
        {{.y = 343 - 20, .x = 250 - 20}, {.y = 41, .x = 41}},
        {{.z = 27 - 7, .y = 50 - 7, .x = 60 - 7}, {.z = 15, .y = 15, .x = 15}},
        {{.y = 1792 - 512, .x = 29}, {.y = 1024, .x = 3}},
        {{.y = 20, .x = 1792 - 512}, {.y = 2, .x = 1024}},
    }));
    const Image pixels = apps::noise({.shape = image, .type = float32}, 1);
    const Convolve convolve{.weights = weights_of(kernel), .border = Border::constant};
    const Image expected = cpu_path().run(convolve, pixels);
    for (const std::string& variant : device().variants()) {
        CAPTURE(image, variant);
        CHECK(difference(device().run(convolve, pixels, {.variant = variant}), expected, 2e-4) ==
              same);
    }
}

TEST_CASE("a large convolution keeps a NaN within its reach, and gives the same bits in tiles") {
    Image image = apps::noise({.shape = {.c = 2, .y = 700, .x = 900}, .type = float32}, 1);
    image.pixels<float>()[900 * 1000 + 450] = NAN;
    image.pixels<float>()[5] = INFINITY;
    const Convolve convolve{.weights = weights_of({.y = 30, .x = 33}),
                            .border = GENERATE(Border::reflect, Border::grid_wrap)};
    const Image whole = device().run(convolve, image);
    CHECK(difference(whole, cpu_path().run(convolve, image), 1e-3) == same);

    const std::uint64_t before = device().statistics().tiles;
    Image tiled(image.info());
    device().run(convolve, apps::reversed(device().run(Flip{}, image).view(), Axis::x), tiled,
                 {.memory = 7 << 20});
    CHECK(device().statistics().tiles > before + 3);
    CHECK(difference(tiled, whole) == same);
}

TEST_CASE("deconvolving another shape with another PSF compiles nothing") {
    const Context context = new_device({.compile_in_background = false});
    static_cast<void>(context.run(Deconvolve{.iterations = 1, .psf_sigma = 1},
                                  spots({.z = 9, .y = 40, .x = 150})));
    const std::uint64_t compiles = context.statistics().compiles;
    static_cast<void>(context.run(Deconvolve{.iterations = 2, .psf_sigma = {2, 1, 3}},
                                  spots({.z = 23, .y = 77, .x = 301})));
    CHECK(context.statistics().compiles == compiles);
}

TEST_CASE("deconvolution holds at most eight padded images, its input and result included") {
    const Deconvolve deconvolve{
        .iterations = 4,
        .psf_sigma = 2,
        .accelerate = GENERATE(false, true),
        .border = GENERATE(DeconvolutionBorder::extended, DeconvolutionBorder::constant)};
    const Context context = new_device();
    const DeviceImage stack = context.upload(spots({.z = 48, .y = 184, .x = 184}));
    context.trim(); // The upload's pinned memory is the host's.
    context.reset_statistics();
    static_cast<void>(context.run(deconvolve, stack));
    CHECK(context.statistics().peak_bytes_held <= 8 * sizeof(float) * 64 * 200 * 200);
}

TEST_CASE("frames that must be halved get the CPU path's shifts, in any tiles") {
    const ImageInfo info =
        GENERATE(ImageInfo{.shape = {.t = 2, .y = 1001, .x = 1090}, .type = uint16},
                 ImageInfo{.shape = {.t = 2, .y = 2301, .x = 2203}, .type = float32},
                 ImageInfo{.shape = {.t = 2, .z = 90, .y = 99, .x = 101}, .type = uint8});
    const Image movie = apps::sample(ops::Sample::Content::drifting, info, 1);
    const Table expected = cpu_path().measure(Register{}, movie);
    const Image mirrored = device().run(Flip{}, movie);
    for (const std::string& variant : device().variants()) {
        CAPTURE(info.shape, variant);
        const Table found = device().measure(Register{}, movie, {.variant = variant});
        for (const char* name : {"shift_z", "shift_y", "shift_x"}) {
            // Only the rounding to thousandths may differ.
            const double error =
                found.column<double>(name).back() - expected.column<double>(name).back();
            CHECK(std::abs(error) < 0.0015);
        }
        const RunOptions tight{.memory = movie.bytes().size() / 2 + (8 << 20), .variant = variant};
        CHECK(device().measure(Register{}, apps::reversed(mirrored.view(), Axis::x), tight) ==
              found);
    }
}

TEST_CASE("stabilizing crops only with shifts that are known beforehand") {
    const Image movie = apps::sample(ops::Sample::Content::drifting,
                                     {.shape = {.t = 3, .y = 50, .x = 60}, .type = uint16}, 1);
    CHECK_THROWS_AS(device().run(Stabilize{.crop = true}, movie), InvalidArgument);

    const Table drift = device().measure(Register{}, movie);
    CHECK(std::abs(drift.column<double>("shift_x").back() + 2 * 1.17) < 0.1);
    const Operation cropped = Stabilize{.shifts = drift, .crop = true};
    CHECK(cropped.output(movie.info()).shape == Shape{.t = 3, .y = 48, .x = 57});
    const Operation by_hand =
        Stabilize{.border = Border::nearest} | Crop{.y = Slice{2}, .x = Slice{0, 57}};
    CHECK(difference(device().run(cropped, movie), device().run(by_hand, movie)) == same);
}
