#include "ops/convolution/passes.hpp"

#include <algorithm>

// Shapes cl_kernels/convolution/separable.cl. The numbers were chosen on an NVIDIA H100.

namespace climg::ops {
namespace {

/// The weights of an axis from the middle on, as the kernel takes them.
using HalfWeights = std::array<float, 16>;

Index radius_of(const Convolution::Sum& sum) {
    return std::ssize(sum.weights) / 2;
}

bool is_short(const Convolution::Sum& sum) {
    return sum.weights.size() % 2 == 1 && sum.shift == 0 && radius_of(sum) > 0 &&
           radius_of(sum) < std::ssize(HalfWeights{}) &&
           std::equal(sum.weights.begin(), sum.weights.end(), sum.weights.rbegin());
}

bool begins_with(Sums sums, std::initializer_list<Axis> axes) {
    return sums.size() >= axes.size() &&
           std::equal(axes.begin(), axes.end(), sums.begin(),
                      [](Axis axis, const auto& sum) { return sum.axis == axis && is_short(sum); });
}

} // namespace

std::size_t count_separable(const device::Tuning& tuning, const Convolution& convolution,
                            Sums sums) {
    using enum Axis;
    if (!tuning.specialised || tuning.group < 128 || convolution.real != PixelType::float32) {
        return 0;
    }
    // With more unfinished sums in registers, too few work-items run at once.
    if (begins_with(sums, {z, y, x}) && 4 * radius_of(sums[1]) + radius_of(sums[0]) <= 30) {
        return 3;
    }
    return begins_with(sums, {y, x}) || begins_with(sums, {x, y}) ? 2 : 0;
}

void add_separable(engine::Step& step, const engine::Planner& planner,
                   const Convolution& convolution, Sums sums) {
    const device::Tuning& tuning = *planner.tuning();
    Zyx<Index> radii{};
    Zyx<HalfWeights> weights{};
    Index work = 20;
    for (const Convolution::Sum& sum : sums) {
        const auto i = static_cast<std::size_t>(sum.axis) - static_cast<std::size_t>(Axis::z);
        radii[i] = radius_of(sum);
        std::transform(sum.weights.begin() + radii[i], sum.weights.end(), weights[i].begin(),
                       [](double weight) { return static_cast<float>(weight); });
        work += 2 * std::ssize(sum.weights);
    }
    const bool deep = sums.size() == 3;
    const int group = std::min(tuning.group, deep ? 256 : 128);
    constexpr Index items_x = 128;
    const Index batch = deep ? 4 : 8;
    constexpr Index longest = 256;
    device::Program program =
        sum_program(step, planner, convolution, "convolution/separable.cl", group, 1);
    program.define("RADIUS_Z", radii[0])
        .define("RADIUS_Y", radii[1])
        .define("RADIUS_X", radii[2])
        .define("X_FIRST", sums.front().axis == Axis::x)
        .define("ITEMS_X", items_x)
        .define("BATCH", batch)
        .define("LONGEST", longest);
    step.programs = {program};
    step.tailored = true;
    step.on_device = [=, program = std::move(program), edge = edge_of(convolution),
                      fill = device::Argument(convolution.fill, convolution.real),
                      busy = Index{tuning.resident_items} * 2](const device::Launcher& launch,
                                                               engine::Tiles inputs,
                                                               const device::Tile& output) {
        // Every march begins with rows that finish nothing, so they are as long as still keeps the
        // device busy.
        const Index height = output.shape().y;
        Zyx<Index> block{deep ? group / items_x * batch : 1, height, items_x - 2 * radii[2]};
        const auto [z, y, x] = cover(output, block, 0).count;
        const Index wanted =
            std::clamp<Index>(z * x * group * height / busy, 6 * radii[1], longest);
        block[1] = round_up(divide_up(height, divide_up(height, wanted)), batch);
        launch(program, "separable", cover(output, block, 2 * static_cast<double>(work)),
               {inputs.front(), output, edge, fill, launch.ending(), weights[0], weights[1],
                weights[2], static_cast<std::int32_t>(block[1])});
    };
}

} // namespace climg::ops
