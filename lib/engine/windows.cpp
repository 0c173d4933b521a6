#include "engine/windows.hpp"

#include "engine/reach.hpp"

namespace climg::engine {
namespace {

/// Whether a step needs the same of an input at both ends of an axis, but for a shift along it.
bool shifts_along(const Step& step, std::size_t input, Axis axis) {
    Region last;
    last.origin[axis] = step.output.shape[axis] - 1;
    Region expected = needed(step, input, {});
    const Region found = needed(step, input, last);
    if (expected.shape[axis] < step.inputs[input]->info.shape[axis]) {
        expected.origin[axis] += last.origin[axis];
    }
    return found == expected;
}

} // namespace

Region broadcast(Region region, const Shape& image) {
    for (const Axis axis : all_axes) {
        if (image[axis] == 1) {
            region.origin[axis] = 0;
            region.shape[axis] = 1;
        }
    }
    return region;
}

Region needed(const Step& step, std::size_t input, const Region& output) {
    return step.needs ? step.needs(input, output)
                      : broadcast(output, step.inputs[input]->info.shape);
}

Windows windows_for(const Planner& plan, const Region& tile) {
    Windows windows(plan.nodes().size());
    windows.back() = tile;
    for (std::size_t id = windows.size(); id-- > plan.input_count();) {
        const Step& step = plan.steps()[id - plan.input_count()];
        const std::optional<Region> output = windows[id];
        if (!output) {
            continue;
        }
        for (const Region& piece : pieces(*output, step.output.shape)) {
            for (std::size_t i = 0; i < step.inputs.size(); ++i) {
                const Region more = needed(step, i, piece);
                if (more.shape.pixels() == 0) {
                    continue;
                }
                std::optional<Region>& window = windows[step.inputs[i]->id];
                window = window ? hull(*window, more, step.inputs[i]->info.shape) : more;
            }
        }
    }
    return windows;
}

bool is_uniform_along(const Planner& plan, Axis axis) {
    for (const Step& step : plan.steps()) {
        for (std::size_t i = 0; step.needs && i < step.inputs.size(); ++i) {
            if (!shifts_along(step, i, axis)) {
                return false;
            }
        }
    }
    return true;
}

} // namespace climg::engine
