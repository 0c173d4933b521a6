#include "ops/restoration/halving.hpp"

#include "engine/reach.hpp"
#include "ops/convolution/convolution.hpp"
#include "ops/restoration/alignment.hpp"

#include <climg/arrangement.hpp>
#include <climg/expression.hpp>
#include <climg/morphology.hpp>

namespace climg::restoration {
namespace {

/// With cl_kernels/restoration/halve.cl, along y and x.
const Node& add_halved_slices(Planner& planner, const Node& image, bool despeckles) {
    const Shape& whole = image.info.shape;
    engine::Step step{.inputs = {&image}, .output = {.shape = whole, .type = PixelType::float32}};
    step.output.shape.y = divide_up(whole.y, 2);
    step.output.shape.x = divide_up(whole.x, 2);
    step.needs = [whole, reach = despeckles ? 3 : 2](std::size_t, Region window) {
        for (const Axis axis : {Axis::y, Axis::x}) {
            const Index first = 2 * window.origin[axis];
            engine::reach(window, axis, first - reach, first + 2 * (window.shape[axis] - 1) + reach,
                          whole[axis], Border::mirror);
        }
        return window;
    };
    const device::Tuning& tuning = *planner.tuning();
    const int group = std::min(tuning.group, 128);
    const Zyx<Index> block{1, 16, Index{group} * tuning.lanes};
    device::Program program("restoration/halve.cl", group, tuning.lanes);
    program.define("INPUT", image.info.type)
        .define("ROWS", block[1])
        .define("DESPECKLES", despeckles);
    step.on_device = [=](const device::Launcher& launch, engine::Tiles inputs,
                         const device::Tile& output) {
        launch(program, "halve", cover(output, block, 100), {inputs.front(), output});
    };
    return planner.add(std::move(step));
}

/// The same along any axes, from other steps.
const Node& add_halved_axes(Planner& planner, const Node& image, const Zyx<bool>& axes) {
    ops::Convolution blur{.border = Border::mirror};
    Zyx<Slice> kept{};
    for (std::size_t i = 0; i < 3; ++i) {
        if (axes[i]) {
            blur.sums.push_back({spatial_axes[i], {0.0625, 0.25, 0.375, 0.25, 0.0625}});
            kept[i].step = 2;
        }
    }
    return apply(planner, Crop{.z = kept[0], .y = kept[1], .x = kept[2]},
                 {&add_convolution(planner, blur, image)});
}

} // namespace

const Node& add_despeckling(Planner& planner, const Node& image) {
    if (!can_move(image.info.shape.y) || !can_move(image.info.shape.x)) {
        return image;
    }
    constexpr std::array<std::uint8_t, 9> neighbours{0, 1, 0, 1, 0, 1, 0, 1, 0};
    const Maximum brightest{.footprint = mask({neighbours.data(), Shape{.y = 3, .x = 3}}),
                            .border = Border::mirror};
    return apply(planner, min(input(0), input(1)), {&image, &apply(planner, brightest, {&image})});
}

const Node& add_halving(Planner& planner, const Node& image, const Zyx<bool>& axes,
                        bool despeckles) {
    if (planner.tuning() != nullptr && axes[1] && axes[2]) {
        return add_halved_axes(planner, add_halved_slices(planner, image, despeckles), {axes[0]});
    }
    return add_halved_axes(planner, despeckles ? add_despeckling(planner, image) : image, axes);
}

} // namespace climg::restoration
