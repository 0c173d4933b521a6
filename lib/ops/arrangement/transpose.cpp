#include "core/channels.hpp"
#include "ops/arrangement/pick.hpp"

#include <climg/arrangement.hpp>

namespace climg {
namespace {

/// All five axes, of which those that are `named` fill each other's places.
ops::AxisOrder complete_order(const std::vector<Axis>& named) {
    std::vector<Axis> places = named;
    std::sort(places.begin(), places.end());
    ops::AxisOrder order = all_axes;
    for (std::size_t i = 0; i < places.size(); ++i) {
        check_axis(places[i]);
        if (i > 0 && places[i] == places[i - 1]) {
            throw InvalidArgument(
                text("the order names ", letter(places[i]), " twice; expected each axis once"));
        }
        order[static_cast<std::size_t>(places[i])] = named[i];
    }
    return order;
}

ImageInfo reordered(ImageInfo input, const ops::AxisOrder& order) {
    ImageInfo result = input;
    for (const Axis axis : all_axes) {
        const Axis former = order[static_cast<std::size_t>(axis)];
        result.shape[axis] = input.shape[former];
        if (auto* size = ops::size_along(result.spacing, axis)) {
            const auto* former_size = ops::size_along(input.spacing, former);
            *size = former_size != nullptr ? *former_size : std::nullopt;
        }
        if (axis == Axis::c && former != Axis::c) {
            forget_channels(result);
        }
        if (axis == Axis::t && former != Axis::t) {
            result.frame_interval.reset();
        }
    }
    return result;
}

const engine::Node& plan_transposition(engine::Planner& planner, const ops::AxisOrder& order,
                                       const engine::Node& input) {
    if (order == all_axes) {
        return input;
    }
    return planner.add(
        ops::pick_step(planner, input, {input.info.shape}, order, reordered(input.info, order)));
}

} // namespace

Transpose::operator Operation() const {
    return engine::make_operation(complete_order(order), plan_transposition);
}

} // namespace climg
