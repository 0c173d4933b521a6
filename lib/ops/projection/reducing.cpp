#include "ops/projection/reducing.hpp"

namespace climg::ops {
namespace {

/// The first pixel of each line along an axis.
device::Tile line_starts(device::Tile tile, Axis axis) {
    tile.window.origin[axis] = 0;
    tile.window.shape[axis] = 1;
    return tile;
}

void add_reducing_kernel(engine::Step& step, const engine::Planner& planner,
                         const Reducing& reducing) {
    const reference::Projection& projection = reducing.projection;
    const Axis axis = projection.axis;
    const int group = std::min(planner.tuning()->group, 64);
    // A CPU wants whole cache lines from each row. A GPU gets those from its neighbours.
    const Index columns = planner.tuning()->lanes > 1 ? 256 : 1;

    device::Program program("projection/project.cl", group);
    program.define("INPUT", planner.stored(step.inputs.front()->info.type))
        .define("OUTPUT", planner.stored(step.output.type))
        .define("REAL", reducing.real)
        .define("WORDS", projection.words())
        .define("MAXIMUM", projection.reduction == Reduction::maximum)
        .define("FROM_STATES", projection.from_states)
        .define("RESUMES", step.inputs.size() > 1)
        .define("TO_STATE", projection.to_state);
    if (axis != Axis::x) {
        program.define("COLUMNS", columns);
    }

    const Index count = reducing.count;
    const Index divisor = projection.reduction == Reduction::mean ? projection.length : 1;
    const Zyx<Index> block{1, 1, axis == Axis::x ? 1 : group * columns};
    step.on_device = [=](const device::Launcher& launch, engine::Tiles inputs,
                         const device::Tile& output) {
        const device::Tile starts = line_starts(output, axis);
        device::Groups groups = cover(starts, block, 8 * static_cast<double>(count));
        groups.iterations = axis == Axis::x ? count / group : count * (columns + 1);
        const auto word = static_cast<std::int32_t>(output.window.origin[axis]);
        launch(program, "project", groups,
               {line_starts(inputs.front(), axis), line_starts(inputs.back(), axis), starts,
                std::array<Index, 4>{inputs.front().strides[axis], inputs.back().strides[axis],
                                     output.strides[axis]},
                std::array{static_cast<std::int32_t>(count), static_cast<std::int32_t>(divisor),
                           word, word + static_cast<std::int32_t>(output.shape()[axis])}});
    };
}

} // namespace

engine::Step reducing_step(const engine::Planner& planner, const Reducing& reducing,
                           const engine::Node& input, const engine::Node* earlier) {
    const reference::Projection& projection = reducing.projection;
    engine::Step step{.inputs = {&input}, .output = reducing.output};
    if (earlier != nullptr) {
        step.inputs.push_back(earlier);
    }
    step.needs = [projection, first = reducing.first, count = reducing.count](std::size_t which,
                                                                              Region window) {
        window.origin[projection.axis] = which == 0 ? first : 0;
        window.shape[projection.axis] = which == 0 ? count : projection.words();
        return window;
    };
    if (planner.tuning() != nullptr) {
        add_reducing_kernel(step, planner, reducing);
    } else {
        step.on_host = [projection](engine::InputWindows inputs, const OutputWindow& output) {
            reference::project(projection, inputs, output);
        };
    }
    return step;
}

} // namespace climg::ops
