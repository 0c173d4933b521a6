#include "ops/arrangement/sideways.hpp"

#include "ops/arrangement/pick.hpp"

namespace climg::ops {

std::optional<Axis> better_than_x(const engine::Planner& planner, const Shape& shape) {
    // A shorter line is done sooner than the two copies could be started.
    constexpr Index long_line = 256;
    const device::Tuning* tuning = planner.tuning();
    const Axis longer = shape.z > shape.y ? Axis::z : Axis::y;
    const bool is_narrow =
        tuning != nullptr && tuning->lanes > 1 && shape.x < Index{2} * tuning->lanes;
    return is_narrow && shape[longer] >= long_line ? std::optional(longer) : std::nullopt;
}

const engine::Node& add_exchange(engine::Planner& planner, const engine::Node& input, Axis axis) {
    AxisOrder order = all_axes;
    std::swap(order[static_cast<std::size_t>(axis)], order.back());
    ImageInfo output = input.info;
    std::swap(output.shape[axis], output.shape.x);
    return planner.add(pick_step(planner, input, {input.info.shape}, order, std::move(output)));
}

} // namespace climg::ops
