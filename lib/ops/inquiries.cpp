#include "ops/inquiries.hpp"

#include "engine/recipe.hpp"
#include "engine/runtime.hpp"
#include "engine/windows.hpp"

#include <climg/arrangement.hpp>

#include <algorithm>

namespace climg::ops {
namespace {

/// Whether a step makes its middle slice from more than, or other than, that same slice.
bool step_mixes_slices(const engine::Step& step) {
    if (step.finding) {
        return step.inputs.front()->info.shape.z > 1;
    }
    if (!step.needs || step.inputs.empty()) {
        return false;
    }
    const Shape& shape = step.output.shape;
    const Region slice{{.z = shape.z / 2}, {.y = shape.y, .x = shape.x}};
    const Region needed = step.needs(0, slice);
    return needed.shape.z > 1 || needed.origin.z != slice.origin.z ||
           step.inputs.front()->info.shape.z != shape.z;
}

} // namespace

bool mixes_slices(const Operation& operation, const std::vector<ImageInfo>& inputs) {
    const engine::Planner plan = engine::plan(operation, {}, inputs);
    return std::any_of(plan.steps().begin(), plan.steps().end(), step_mixes_slices);
}

bool depends_on_pixel_size(const Operation& operation, std::vector<ImageInfo> inputs) {
    const engine::Planner with = engine::plan(operation, {}, inputs);
    for (ImageInfo& input : inputs) {
        input.spacing.y = input.spacing.x = std::nullopt;
    }
    try {
        const engine::Planner without = engine::plan(operation, {}, inputs);
        return with.relies_on_voxel_size() ||
               with.nodes().back().info.shape != without.nodes().back().info.shape;
    } catch (const InvalidArgument&) {
        return true;
    }
}

void check(const Operation& operation, const std::vector<ImageInfo>& inputs) {
    static_cast<void>(engine::plan(operation, {}, inputs));
}

bool wants_double(const Operation& operation, const std::vector<ImageInfo>& inputs) {
    return engine::plan(operation, {}, inputs).wants_double();
}

std::vector<Index> chosen_channels(const Selection& selection, const ImageInfo& image) {
    const engine::Planner plan = engine::plan(Crop{.c = selection}, {}, {&image, 1});
    std::vector<Index> channels;
    for (Index c = 0; c < plan.nodes().back().info.shape.c; ++c) {
        channels.push_back(engine::needed(plan.steps().back(), 0, {{.c = c}}).origin.c);
    }
    return channels;
}

std::size_t memory_budget(const Context& context) {
    return engine::Access::runtime(context).budget();
}

} // namespace climg::ops
