#include "device/machine.hpp"

using namespace climg;

static layer::Profile with_more_registers() {
    layer::Profile profile = layer::m1();
    profile.vendor = "NVIDIA Corporation";
    return profile;
}

TEST_CASE("a footprint too large for a GPU's registers is done in bands, with the same result") {
    const Simulation simulation(layer::m1());
    const Context context = new_device();
    const Image input = sample({.z = 2, .y = 100, .x = 150});
    const auto launches = [&](const Footprint& footprint) {
        const TopHat tophat{.footprint = footprint};
        context.reset_statistics();
        CHECK(difference(context.run(tophat, input), on_cpu_path(tophat, input)) == "exact");
        return context.statistics().launches;
    };
    CHECK(launches(ball({45, 45})) > launches(ball({5, 5})));
    CHECK(context.statistics().retries == 0);

    // A plane of this one does not pass through registers either.
    launches(ball({1, 24, 24}));

    // Its only pixels are in the first and last row, so the bands between hold nothing.
    Image far_apart({.y = 180, .x = 3}, PixelType::uint8);
    far_apart.pixels<std::uint8_t>().front() = far_apart.pixels<std::uint8_t>().back() = 1;
    launches(mask(far_apart));
}

TEST_CASE("a GPU with more registers holds pairs and longer runs, with the same result") {
    const Simulation simulation(with_more_registers());
    const Context context = new_device();
    const Image input =
        sample({.z = 9, .y = 45, .x = 301}, GENERATE(PixelType::uint8, PixelType::int16));
    for (const Footprint& footprint :
         {ball({10, 10}), ball({20, 20}), ball(3), ball({3, 13, 14})}) {
        const TopHat tophat{.footprint = footprint};
        CHECK(difference(context.run(tophat, input), on_cpu_path(tophat, input)) == "exact");
    }
    const Gaussian blur{.sigma = 10};
    CHECK(difference(context.run(blur, input), context.run(blur, input, {.variant = "plain"})) ==
          "exact");
    CHECK(context.statistics().retries == 0);
}

TEST_CASE("runs that share their loads may begin anywhere, and have any length") {
    const Simulation simulation(with_more_registers());
    const Context context = new_device();
    // These take two columns in a plane, two in a volume, and spans where the image is narrow.
    const auto [size, width] = GENERATE(std::pair{Shape{.y = 6, .x = 12}, 301},
                                        std::pair{Shape{.z = 3, .y = 2, .x = 11}, 70},
                                        std::pair{Shape{.y = 5, .x = 46}, 150});
    Image ragged(size, PixelType::uint8);
    for (int i = 0; std::uint8_t & pixel : ragged.pixels<std::uint8_t>()) {
        pixel = i * i % 23 > 2 || i == 0 ? 1 : 0;
        ++i;
    }
    const Image input = sample({.z = 5, .y = 45, .x = width}, PixelType::float32);
    const TopHat tophat{.footprint = mask(ragged), .border = Border::constant};
    CHECK(difference(context.run(tophat, input), on_cpu_path(tophat, input)) == "exact");
    CHECK(context.statistics().retries == 0);
}
