#include "ops/morphology/pass.hpp"

#include "core/channels.hpp"
#include "engine/reach.hpp"

#include <algorithm>

namespace climg::ops {

engine::Step Pass::step() const {
    engine::Step step{.inputs = {input}, .output = input->info};
    if (other != nullptr) {
        step.inputs.push_back(other);
        forget_ranges(step.output);
    }
    Bounds reach = bounds;
    for (std::size_t i = 0; twice && i < 3; ++i) {
        reach.first[i] *= 2;
        reach.last[i] *= 2;
    }
    step.needs = [offsets = reach, whole = input->info.shape, edge = border](std::size_t number,
                                                                             const Region& output) {
        return number == 0 ? engine::reach(output, offsets.first, offsets.last, whole, edge)
                           : output;
    };
    return step;
}

Bounds Pass::seen(bool transposed) const {
    Bounds swapped = bounds;
    if (transposed) {
        std::swap(swapped.first[0], swapped.first[1]);
        std::swap(swapped.last[0], swapped.last[1]);
    }
    return swapped;
}

device::Program Pass::program(const engine::Planner& planner, const char* file, int group,
                              int lanes) const {
    device::Program result(file, group, lanes);
    result.define("PIXEL", planner.stored(input->info.type))
        .define("MAY_FILL", border == Border::constant);
    return result;
}

PassLauncher::PassLauncher(const device::Launcher& launcher, const Pass& pass, engine::Tiles inputs,
                           const device::Tile& output, bool transposed)
    : launcher_(launcher), pass_(pass), input_(inputs.front().transposed(transposed)),
      other_(inputs.back().transposed(transposed)), output_(output.transposed(transposed)) {}

void PassLauncher::operator()(const device::Program& program, const char* kernel,
                              const device::Groups& groups, Part part,
                              std::initializer_list<device::Argument> more) const {
    const std::array<std::int32_t, 4> rule{
        static_cast<std::int32_t>(pass_.border), pass_.maximum ? 1 : 0,
        static_cast<std::int32_t>(part.last ? pass_.difference : Difference::none),
        part.first ? 0 : 1};
    std::vector<device::Argument> arguments{
        input_, other_, output_, rule, {pass_.fill, input_.type}, launcher_.ending()};
    arguments.insert(arguments.end(), more);
    launcher_.launch(program, kernel, groups, arguments);
}

Zyx<Index> strip_for(const device::Tile& output, Index widest, Index lanes, Index height,
                     Index busy) {
    const Shape& shape = output.shape();
    const Index width = round_up(divide_up(shape.x, divide_up(shape.x, widest)), lanes);
    const auto [z, y, x] = cover(output, {1, shape.y, width}, 0).count;
    const Index wanted =
        std::clamp(divide_up(shape.y, divide_up(busy, z * y * x)), 4 * height, 32 * height);
    return {1, divide_up(shape.y, divide_up(shape.y, wanted)), width};
}

bool is_paired(const engine::Planner& planner, const Pass& pass) {
    return planner.tuning()->pairs && size_of(planner.stored(pass.input->info.type)) <= 2;
}

const engine::Node& add_pass(engine::Planner& planner, const Pass& pass, PassKernels kernels) {
    engine::Step step = pass.step();
    step.programs = std::move(kernels.programs);
    step.tailored = kernels.tailored;
    step.passes = kernels.passes;
    step.takes_ending = kernels.passes == 1;
    step.on_device = [pass, transposed = kernels.transposed, launch = std::move(kernels.launch)](
                         const device::Launcher& launcher, engine::Tiles inputs,
                         const device::Tile& output) {
        launch(PassLauncher(launcher, pass, inputs, output, transposed));
    };
    return planner.add(std::move(step));
}

} // namespace climg::ops
