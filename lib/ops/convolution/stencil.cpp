#include "engine/reach.hpp"
#include "ops/convolution/passes.hpp"
#include "reference/convolve.hpp"

#include <algorithm>

// Shapes cl_kernels/convolution/stencil.cl. The numbers were chosen on an NVIDIA H100, and with PoCL.

namespace climg::ops {
inline Index knob(const char* name, Index value) { const char* v = std::getenv(name); return v ? std::atol(v) : value; } // KNOB
namespace {

std::array<std::int32_t, 4> as_xyz(const Zyx<Index>& values) {
    return {static_cast<std::int32_t>(values[2]), static_cast<std::int32_t>(values[1]),
            static_cast<std::int32_t>(values[0])};
}

void add_stencil(engine::Step& step, const engine::Planner& planner, const Convolution& convolution,
                 const Stencil& stencil) {
    const device::Tuning& tuning = *planner.tuning();
    const auto [depth, height, width] = stencil.size;
    const auto bytes = static_cast<Index>(size_of(convolution.real));
    step.tailored = tuning.specialised && tuning.group > 1;
    constexpr Index longest_span = 32;
    const Index span_y = step.tailored ? std::min(height, longest_span) : longest_span;
    const Index span_x = step.tailored ? std::min(width, longest_span) : longest_span;
    const Index run = knob("K_RUN", (tuning.group > 1 ? 64 : 32) / bytes);
    const Index vectors = tuning.group > 1 ? 1 : 16;
    int group = std::min<int>(tuning.group, (int)knob("K_CGROUP", 128));
    while (group > 32 &&
           std::cmp_greater((run + span_y - 1) * (group + span_x + 1) * bytes, tuning.local_memory)) {
        group /= 2;
    }

    device::Program program =
        sum_program(step, planner, convolution, "convolution/stencil.cl", group, tuning.lanes);
    // A tiny weight may become 0 in float32.
    const bool has_zeros = std::any_of(stencil.weights.begin(), stencil.weights.end(),
                                       [](double weight) { return static_cast<float>(weight) == 0; });
    program.define("RUN", run)
        .define("VECTORS", vectors)
        .define("SPAN_X", span_x)
        .define("SPAN_Y", span_y)
        .define("HAS_ZEROS", has_zeros || !step.tailored);
    if (step.tailored) {
        program.define("SIZE", text(width, ',', height, ',', depth));
    }
    step.programs = {program};
    step.takes_ending = true;
    const Index count = std::ssize(stencil.weights);
    const Index parts = depth * (height <= span_y ? divide_up(width, span_x)
                                                  : width * divide_up(height, span_y));
    step.on_device = [=, program = std::move(program), edge = edge_of(convolution),
                      block = Zyx<Index>{1, run, group * vectors * tuning.lanes},
                      weights = table_of(stencil.weights, run, convolution.real),
                      fill = device::Argument(convolution.fill, convolution.real),
                      first = as_xyz(stencil.first), size = as_xyz(stencil.size)](
                         const device::Launcher& launch, engine::Tiles inputs,
                         const device::Tile& output) {
        device::Groups groups = cover(output, block, 20 + 2 * static_cast<double>(count));
        groups.iterations = parts * (2 * (run + span_y) + 4 * span_x);
        launch(program, "stencil", groups,
               {inputs.front(), output, edge, fill, launch.ending(), device::Lookup(weights), first,
                size});
    };
}

} // namespace

const engine::Node& add_convolution(engine::Planner& planner, const Convolution& convolution,
                                    const Stencil& stencil, const engine::Node& input) {
    engine::Step step = bare_step(convolution, input, convolution.output);
    Zyx<Index> last{};
    for (std::size_t i = 0; i < 3; ++i) {
        last[i] = stencil.first[i] + stencil.size[i] - 1;
    }
    step.needs = [first = stencil.first, last, whole = input.info.shape,
                  border = convolution.border](std::size_t, const Region& output) {
        return engine::reach(output, first, last, whole, border);
    };
    if (planner.tuning() != nullptr) {
        add_stencil(step, planner, convolution, stencil);
        return planner.add(std::move(step));
    }
    step.on_host = [stencil, convolution](engine::InputWindows inputs, const OutputWindow& output) {
        reference::convolve(stencil, convolution.border, convolution.fill, inputs.front(), output,
                            convolution.real);
    };
    step.scratch = [box = Stencil{.size = stencil.size}](const Shape&, const Shape& output) {
        return reference::convolve_scratch(box, output);
    };
    return planner.add(std::move(step));
}

} // namespace climg::ops
