#include "engine/reach.hpp"
#include "ops/convolution/passes.hpp"
#include "reference/convolve.hpp"

#include <algorithm>

// Shapes cl_kernels/convolution/stencil.cl. The numbers were chosen on an NVIDIA H100, and with
// PoCL.

namespace climg::ops {
namespace {

void add_stencil(engine::Step& step, const engine::Planner& planner, const Convolution& convolution,
                 const Stencil& stencil) {
    const device::Tuning& tuning = *planner.tuning();
    const auto [depth, height, width] = stencil.size;
    const auto bytes = static_cast<Index>(size_of(convolution.real));
    step.tailored = tuning.specialised && tuning.group > 1;
    constexpr Index longest_span = Stencil::band;
    const Index span_y = step.tailored ? std::min(height, longest_span) : longest_span;
    const Index span_x =
        step.tailored ? divide_up(width, divide_up(width, longest_span)) : longest_span;
    const Index count = std::ssize(stencil.weights);
    const Index run = (tuning.group > 1 && count > 100 ? 64 : 32) / bytes;
    Index vectors = tuning.group > 1 ? 1 : 16;
    int group = std::min(tuning.group, 128);
    const auto overflows = [&] {
        const Index pitch = round_up(group * vectors * tuning.lanes + span_x - 1, tuning.lanes);
        return std::cmp_greater((run + span_y - 1) * (pitch + 2) * bytes, tuning.local_memory);
    };
    while (group > 32 && overflows()) {
        group /= 2;
    }
    while (vectors > 1 && overflows()) {
        vectors /= 2;
    }

    device::Program program =
        sum_program(step, planner, convolution, "convolution/stencil.cl", group, tuning.lanes);
    // A tiny weight may become 0 in float32.
    const bool has_zeros =
        std::any_of(stencil.weights.begin(), stencil.weights.end(),
                    [](double weight) { return static_cast<float>(weight) == 0; });
    // With few weights, a group is better off with fewer outputs, so that each work-item loads only
    // one column.
    const Zyx<Index> block{1, run, group * vectors * tuning.lanes - (span_x <= 9 ? span_x - 1 : 0)};
    program.define("BLOCK_WIDTH", block[2])
        .define("RUN", run)
        .define("VECTORS", vectors)
        .define("SPAN_X", span_x)
        .define("SPAN_Y", span_y)
        .define("HAS_ZEROS", has_zeros || !step.tailored);
    if (step.tailored) {
        program.define("SIZE", text(width, ',', height, ',', depth));
    }
    step.programs = {program};
    step.takes_ending = true;
    const Index parts = depth * divide_up(height, span_y) * divide_up(width, span_x);
    step.on_device = [=, program = std::move(program), edge = edge_of(convolution),
                      weights = table_of(stencil.weights, run, convolution.real),
                      fill = device::Argument(convolution.fill, convolution.real),
                      first = device::as_xyz(stencil.first), size = device::as_xyz(stencil.size)](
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
        const engine::Node* quicker = try_spectral(planner, convolution, stencil, step);
        return quicker != nullptr ? *quicker : planner.add(std::move(step));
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
