#include "ops/convolution/convolution.hpp"

#include "core/pixel.hpp"
#include "engine/reach.hpp"
#include "reference/convolve.hpp"

namespace climg::ops {

const engine::Node& add_convolution(engine::Planner& planner, const Convolution& convolution,
                                    const engine::Node& input) {
    const Axis axis = convolution.axis;
    const Index taps = std::ssize(convolution.weights);
    const Index length = input.info.shape[axis];
    engine::Step step{.inputs = {&input}, .output = input.info};
    step.output.type = convolution.output;
    step.output.shape[axis] += 2 * convolution.padding;
    step.needs = [axis, taps, length, padding = convolution.padding, border = convolution.border,
                  padded_border = convolution.padded_border](std::size_t, Region window) {
        const Index first = window.origin[axis] - taps / 2;
        const Index last = first + window.shape[axis] + taps - 2;
        if (padding == 0) {
            engine::reach(window, axis, first, last, length, border);
        } else {
            engine::reach(window, axis, first, last, length + 2 * padding, padded_border);
            const Index start = window.origin[axis] - padding;
            engine::reach(window, axis, start, start + window.shape[axis] - 1, length, border);
        }
        return window;
    };

    if (planner.tuning() == nullptr) {
        step.on_host = [convolution](engine::InputWindows inputs, const OutputWindow& output) {
            reference::convolve(convolution.axis, convolution.weights, convolution.border,
                                saturate<double>(convolution.fill), inputs.front(), output,
                                convolution.real);
        };
        step.scratch = [axis, taps](const Shape&, const Shape& output) {
            return reference::convolve_scratch(axis, taps / 2, output);
        };
        return planner.add(std::move(step));
    }

    const device::Tuning& tuning = *planner.tuning();
    const bool along_x = axis == Axis::x;
    const bool wide = convolution.real == PixelType::float64;
    // Chosen on an NVIDIA H100, and with PoCL on an AMD Zen 4. The sums stay in registers.
    const int group = std::min(tuning.group, along_x ? 128 : 64);
    const Index run = (tuning.group == 1 || along_x ? 8 : 16) / (wide ? 2 : 1);
    const Index items_x = along_x ? std::min(group, 32) : group;
    device::Program program("convolution/convolve.cl", group, tuning.lanes);
    program.define("INPUT", planner.stored(input.info.type))
        .define("OUTPUT", planner.stored(convolution.output))
        .define("REAL", convolution.real)
        .define("TAPS", taps)
        .define("RUN", run);
    if (!convolution.may_fuse) {
        program.define("NEVER_FUSE", 1);
    }
    if (along_x) {
        program.define("ITEMS_X", items_x);
    }
    const Zyx<Index> block{1, along_x ? group / items_x : run,
                           items_x * tuning.lanes * (along_x ? run : 1)};

    const std::vector<float> floats(convolution.weights.begin(), convolution.weights.end());
    step.on_device = [=](const device::Launcher& launch, engine::Tiles inputs,
                         const device::Tile& whole_output) {
        const device::Tile output = whole_output.transposed(axis == Axis::z);
        const std::array<std::int32_t, 4> edge{
            static_cast<std::int32_t>(convolution.border),
            static_cast<std::int32_t>(convolution.padding),
            static_cast<std::int32_t>(convolution.padded_border)};
        device::Groups groups = cover(output, block, 10 + 2 * static_cast<double>(taps));
        groups.iterations = 3 * taps;
        launch(program, "convolve", groups,
               {inputs.front().transposed(axis == Axis::z),
                output,
                wide ? device::Lookup(convolution.weights) : device::Lookup(floats),
                edge,
                {convolution.fill, convolution.real}});
    };
    return planner.add(std::move(step));
}

} // namespace climg::ops
