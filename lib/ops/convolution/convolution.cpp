#include "ops/convolution/passes.hpp"

#include "core/border.hpp"
#include "core/channels.hpp"
#include "core/pixel.hpp"
#include "engine/reach.hpp"
#include "ops/arrangement/sideways.hpp"
#include "reference/convolve.hpp"

namespace climg::ops {
namespace {

/// The step that takes some sums, but for how it is computed.
engine::Step sum_step(const Convolution& convolution, Sums sums, const engine::Node& input,
                      PixelType type) {
    engine::Step step = bare_step(convolution, input, type);
    Position taps;
    Position shift;
    for (const Convolution::Sum& sum : sums) {
        step.output.shape[sum.axis] += 2 * convolution.padding;
        taps[sum.axis] = std::ssize(sum.weights);
        shift[sum.axis] = sum.shift;
    }
    step.needs = [taps, shift, whole = input.info.shape, padding = convolution.padding,
                  border = convolution.border,
                  padded_border = convolution.padded_border](std::size_t, Region window) {
        for (const Axis axis : spatial_axes) {
            if (taps[axis] == 0) {
                continue;
            }
            Index first = window.origin[axis] - taps[axis] / 2 + shift[axis];
            Index last = first + window.shape[axis] + taps[axis] - 2;
            if (padding > 0) {
                engine::reach(window, axis, first, last, whole[axis] + 2 * padding, padded_border);
                first = window.origin[axis] - padding;
                last = first + window.shape[axis] - 1;
            }
            engine::reach(window, axis, first, last, whole[axis], border);
        }
        return window;
    };
    return step;
}

void add_sum_on_host(engine::Step& step, const Convolution& convolution,
                     const Convolution::Sum& sum) {
    step.on_host = [sum, border = convolution.border, fill = convolution.fill,
                    real = convolution.real](engine::InputWindows inputs,
                                             const OutputWindow& output) {
        reference::convolve(sum.axis, sum.weights, sum.shift, border, fill, inputs.front(), output,
                            real);
    };
    step.scratch = [axis = sum.axis, radius = std::ssize(sum.weights) / 2](const Shape&,
                                                                           const Shape& output) {
        return reference::convolve_scratch(axis, radius, output);
    };
}

/// With cl_kernels/convolution/convolve.cl.
void add_sum(engine::Step& step, const engine::Planner& planner, const Convolution& convolution,
             const Convolution::Sum& sum) {
    const device::Tuning& tuning = *planner.tuning();
    const bool along_x = sum.axis == Axis::x;
    const bool along_z = sum.axis == Axis::z;
    const bool wide = size_of(convolution.real) == 8;
    // Chosen on an NVIDIA H100, and with PoCL on an AMD Zen 4. The sums stay in registers.
    const int group = std::min(tuning.group, along_x ? 128 : 64);
    const Index down = tuning.registers > 0 ? 16 : 32;
    const Index run = (tuning.group == 1 ? 8 : along_x ? 15 : down) / (wide ? 2 : 1);
    const Index items_x = along_x ? std::min(group, 16) : group;
    const Index columns = tuning.lanes > 1 ? 16 : 1;
    device::Program program =
        sum_program(step, planner, convolution, "convolution/convolve.cl", group, tuning.lanes);
    const auto taps = static_cast<std::int32_t>(sum.weights.size());
    step.tailored = tuning.specialised && tuning.group > 1;
    program.define("RUN", run).define("TAPS", step.tailored ? taps : 0);
    if (along_x) {
        program.define("ITEMS_X", items_x);
    } else {
        program.define("COLUMNS", columns);
    }
    const Zyx<Index> block{1, along_x ? group / items_x : run,
                           items_x * tuning.lanes * (along_x ? run : columns)};

    std::array<std::int32_t, 4> edge = edge_of(convolution);
    edge.back() = static_cast<std::int32_t>(sum.shift);
    step.programs = {program};
    step.on_device = [=, program = std::move(program),
                      weights = table_of(sum.weights, run, convolution.real),
                      fill = device::Argument(convolution.fill, convolution.real)](
                         const device::Launcher& launch, engine::Tiles inputs,
                         const device::Tile& whole_output) {
        const device::Tile output = whole_output.transposed(along_z);
        device::Groups groups = cover(output, block, 10 + 2.0 * taps);
        groups.iterations = 3 * Index{taps};
        launch(program, "convolve", groups,
               {inputs.front().transposed(along_z), output, edge, fill, launch.ending(),
                device::Lookup(weights), taps});
    };
}

} // namespace

engine::Step bare_step(const Convolution& convolution, const engine::Node& input, PixelType type) {
    engine::Step step{.inputs = {&input}, .output = input.info};
    step.output.type = type;
    if (!convolution.keeps_scale) {
        forget_ranges(step.output);
    }
    return step;
}

device::Program sum_program(const engine::Step& step, const engine::Planner& planner,
                            const Convolution& convolution, const char* file, int group,
                            int lanes) {
    device::Program program(file, group, lanes);
    program.define("INPUT", planner.stored(step.inputs.front()->info.type))
        .define("OUTPUT", planner.stored(step.output.type))
        .define("REAL", convolution.real)
        .define("MAY_FILL", uses_fill(convolution.border));
    if (!convolution.may_fuse) {
        program.define("NEVER_FUSE", 1);
    }
    return program;
}

std::vector<std::byte> table_of(std::span<const double> weights, Index spare, PixelType real) {
    std::vector<std::byte> table((weights.size() + static_cast<std::size_t>(spare)) *
                                 size_of(real));
    const Shape line{.x = std::ssize(weights)};
    copy(ConstImageView(weights.data(), line),
         ImageView(table.data(), {.shape = line, .type = real}));
    return table;
}

PixelType signed_type(PixelType input, std::optional<PixelType> asked) {
    return result_type(is_float(input) ? input : PixelType::float32, asked);
}

PixelType real_for(engine::Planner& planner, PixelType input, PixelType output) {
    return planner.real(planner.tuning() == nullptr || needs_double(input) || needs_double(output));
}

std::array<std::int32_t, 4> edge_of(const Convolution& convolution) {
    return {static_cast<std::int32_t>(convolution.border),
            static_cast<std::int32_t>(convolution.padding),
            static_cast<std::int32_t>(convolution.padded_border)};
}

const engine::Node& add_convolution(engine::Planner& planner, const Convolution& convolution,
                                    const engine::Node& input) {
    if (const auto axis = better_than_x(planner, input.info.shape);
        axis && !convolution.sums.empty()) {
        Convolution turned = convolution;
        for (Convolution::Sum& sum : turned.sums) {
            sum.axis = sum.axis == *axis ? Axis::x : sum.axis == Axis::x ? *axis : sum.axis;
        }
        const engine::Node& on_its_side = add_exchange(planner, input, *axis);
        return add_exchange(planner, add_convolution(planner, turned, on_its_side), *axis);
    }
    const device::Tuning* tuning = planner.tuning();
    const engine::Node* image = &input;
    for (Sums rest = convolution.sums; !rest.empty();) {
        const std::size_t together =
            tuning != nullptr ? count_separable(*tuning, convolution, rest) : 0;
        const Sums sums = rest.first(std::max<std::size_t>(together, 1));
        rest = rest.subspan(sums.size());
        engine::Step step = sum_step(convolution, sums, *image,
                                     rest.empty() ? convolution.output : convolution.real);
        if (tuning == nullptr) {
            add_sum_on_host(step, convolution, sums.front());
        } else if (together > 0) {
            add_separable(step, planner, convolution, sums);
        } else {
            add_sum(step, planner, convolution, sums.front());
        }
        step.takes_ending = tuning != nullptr;
        image = &planner.add(std::move(step));
    }
    return *image;
}

} // namespace climg::ops
