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

Region needed(const Step& step, std::size_t input, const Region& output) {
    if (step.needs) {
        return step.needs(input, output);
    }
    Region window = output;
    for (const Axis axis : all_axes) {
        if (step.inputs[input]->info.shape[axis] == 1) {
            window.origin[axis] = 0;
            window.shape[axis] = 1;
        }
    }
    return window;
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
