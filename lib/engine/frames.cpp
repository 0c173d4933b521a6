#include "engine/frames.hpp"

#include "engine/recipe.hpp"

#include <algorithm>

namespace climg::engine {
namespace {

bool step_mixes_frames(const Step& step) {
    if (step.finding || !step.needs) {
        return false;
    }
    Region first_frame{.shape = step.output.shape};
    first_frame.shape.t = 1;
    Index frames = 1;
    for (std::size_t i = 0; i < step.inputs.size(); ++i) {
        const Region window = step.needs(i, first_frame);
        if (window.shape.pixels() > 0 && (window.origin.t != 0 || window.shape.t != 1)) {
            return true;
        }
        frames = std::max(frames, step.inputs[i]->info.shape.t);
    }
    return step.output.shape.t != frames;
}

} // namespace

bool mixes_frames(const Operation& operation, std::span<const ImageInfo> inputs) {
    const Planner planner = plan(operation, Target{}, inputs);
    return std::any_of(planner.steps().begin(), planner.steps().end(), step_mixes_frames);
}

} // namespace climg::engine
