#include "ops/geometry/resample.hpp"

#include <algorithm>

// Shapes and launches cl_kernels/geometry/average.cl.

namespace climg::ops {

const engine::Node& add_average(engine::Planner& planner, const engine::Node& input, Axis axis,
                                const ImageInfo& output, PixelType real) {
    const Index from = input.info.shape[axis];
    const Index to = output.shape[axis];
    engine::Step step{.inputs = {&input}, .output = output};
    step.needs = [axis, from, to](std::size_t, Region window) {
        const Index end = divide_up((window.origin[axis] + window.shape[axis]) * from, to);
        window.origin[axis] = window.origin[axis] * from / to;
        window.shape[axis] = end - window.origin[axis];
        return window;
    };

    constexpr Index run = 4;
    const bool along_x = axis == Axis::x;
    const int group = std::min(planner.tuning()->group, 64);
    const int lanes = along_x ? 1 : planner.tuning()->lanes;
    device::Program program("geometry/average.cl", group, lanes);
    program.define("INPUT", planner.stored(input.info.type))
        .define("OUTPUT", planner.stored(output.type))
        .define("REAL", real)
        .define("ALONG_X", along_x)
        .define("RUN", run);
    const Zyx<Index> block =
        along_x ? Zyx<Index>{1, run, group} : Zyx<Index>{1, 1, run * group * lanes};
    step.programs = {program};
    step.takes_ending = true;
    step.on_device = [=](const device::Launcher& launch, engine::Tiles inputs,
                         const device::Tile& tile) {
        const device::Tile result = tile.transposed(axis == Axis::z);
        const Index taps = from / to + 2;
        device::Groups groups = cover(result, block, 20 + 6 * static_cast<double>(taps));
        groups.iterations = 2 * run * taps;
        launch(program, "average", groups,
               {inputs.front().transposed(axis == Axis::z), result, launch.ending()});
    };
    return planner.add(std::move(step));
}

} // namespace climg::ops
