#include "core/pixel.hpp"
#include "engine/reach.hpp"
#include "ops/geometry/prefilter.hpp"
#include "reference/spline.hpp"

#include <climg/arrangement.hpp>
#include <climg/geometry.hpp>

namespace climg {
namespace {

using engine::Node;

const Node& add_recursion(engine::Planner& planner, const Resampling& spline, const Node& input) {
    Zyx<Index> before{};
    Zyx<Index> after{};
    for (std::size_t i = 0; i < 3; ++i) {
        after[i] = spline.order[i] > 0 ? reference::prefilter_reach(spline.order[i]) : 0;
        before[i] = -after[i];
    }
    engine::Step step{.inputs = {&input}, .output = input.info};
    step.needs = [=, whole = input.info.shape](std::size_t, const Region& output) {
        return engine::reach(output, before, after, whole, spline.border);
    };
    step.on_host = [spline](engine::InputWindows inputs, const OutputWindow& output) {
        const reference::Coefficients coefficients(spline, inputs.front());
        const InputWindow window = coefficients.window();
        Region wanted{.shape = output.pixels.shape()};
        for (const Axis axis : spatial_axes) {
            wanted.origin[axis] =
                modulo(output.origin[axis] - window.origin[axis], window.whole[axis]);
        }
        copy(window.pixels.crop(wanted), output.pixels);
    };
    step.scratch = [](const Shape& window, const Shape&) {
        return static_cast<std::size_t>(window.pixels()) * sizeof(double);
    };
    return planner.add(std::move(step));
}

const Node& plan_coefficients(engine::Planner& planner, const SplineFilter& filter,
                              const Node& pixels) {
    const auto [order, border] = filter;
    if (order < 2 || order > 5) {
        throw InvalidArgument(text("the order is ", order, "; expected 2 to 5"));
    }
    const Operation to_float =
        Cast{needs_double(pixels.info.type) ? PixelType::float64 : PixelType::float32};
    const Node& input = is_float(pixels.info.type)
                            ? pixels
                            : engine::Recipe::of(to_float).plan(planner, std::array{&pixels});
    // Unlike the transforms, it never pads, so only the border's way to continue a line counts.
    Resampling spline{.border = border == Border::nearest || border == Border::reflect
                                    ? Border::reflect
                                : border == Border::grid_wrap ? Border::grid_wrap
                                                              : Border::mirror};
    const PixelType real = planner.real(input.info.type == PixelType::float64);
    std::vector<Axis> axes;
    for (std::size_t i = 0; i < 3; ++i) {
        if (input.info.shape[spatial_axes[i]] > 1) {
            spline.order[i] = order;
            axes.push_back(spatial_axes[i]);
        }
    }
    if (planner.tuning() == nullptr) {
        return add_recursion(planner, spline, input);
    }
    const Node* result =
        &ops::add_prefilter(planner, input, axes, order, spline.border, false, 0, real);
    if (result->info.type == input.info.type) {
        return *result;
    }
    // Float32 stood in for float64, so the tiles are the same and only the label changes.
    engine::Step relabel = engine::copy_step(planner, *result);
    relabel.output.type = input.info.type;
    return planner.add(std::move(relabel));
}

} // namespace

SplineFilter::operator Operation() const {
    return engine::make_operation(*this, plan_coefficients);
}

} // namespace climg
