// Kernels that save passes over memory on a GPU. Which of their paths runs depends on the pixel
// type and on the rows' alignment, so this tries more of those than the conformance suite does.

#include "device/machine.hpp"

using namespace climg;

TEST_CASE("a small top-hat takes one pass, whatever the pixels and their alignment") {
    using enum PixelType;
    const Simulation simulation(layer::m1());
    const Context context = new_device();
    const PixelType type = GENERATE(uint8, uint16, int16, float32);
    for (const Index width : {256, 257}) {
        Image input = sample({.y = 150, .x = width}, type);
        if (type == float32) {
            apps::add_non_finite(input, 1, true);
        }
        for (const Footprint& footprint : {box({3, 4}), ball({4, 4})}) {
            for (const Operation& operation : std::vector<Operation>{
                     TopHat{.footprint = footprint},
                     BottomHat{.footprint = footprint, .border = Border::grid_wrap}}) {
                context.reset_statistics();
                CHECK(difference(context.run(operation, input), on_cpu_path(operation, input)) ==
                      "exact");
                const Statistics counts = context.statistics();
                CHECK(counts.bytes_least == 2 * input.info().bytes());
                CHECK(counts.bytes_planned == counts.bytes_least);
            }
        }
    }
}

TEST_CASE("a large top-hat moves the image five times") {
    const Simulation simulation(layer::m1());
    const Context context = new_device();
    const Image input = sample({.y = 150, .x = 256});
    const TopHat tophat{.footprint = box({20, 20})};
    CHECK(difference(context.run(tophat, input), on_cpu_path(tophat, input)) == "exact");
    CHECK(context.statistics().bytes_planned == 5 * input.info().bytes());
}
