#include "engine/stages.hpp"

namespace climg::engine {
namespace {

/// A new plan with the steps that come before node `end`. If `kept` is given, it comes in as one
/// more input instead of being made, and the engine skips the steps that only it needed.
Planner replan(const Planner& plan, std::size_t end, const Node* kept) {
    std::vector<ImageInfo> inputs;
    for (std::size_t id = 0; id < plan.input_count(); ++id) {
        inputs.push_back(plan.nodes()[id].info);
    }
    if (kept != nullptr) {
        inputs.push_back(kept->info);
    }
    Planner part(plan.target(), inputs);
    std::vector<const Node*> counterparts;
    for (std::size_t id = 0; id < end; ++id) {
        if (id < plan.input_count()) {
            counterparts.push_back(&part.nodes()[id]);
        } else if (&plan.nodes()[id] == kept) {
            counterparts.push_back(&part.nodes()[plan.input_count()]);
        } else {
            Step step = plan.steps()[id - plan.input_count()];
            for (const Node*& input : step.inputs) {
                input = counterparts[input->id];
            }
            counterparts.push_back(&part.add(std::move(step)));
        }
    }
    return part;
}

double pixels_before(const Planner& plan, std::size_t end) {
    double pixels = 0;
    for (std::size_t id = 0; id < end; ++id) {
        pixels += static_cast<double>(plan.nodes()[id].info.shape.pixels());
    }
    return pixels;
}

} // namespace

std::optional<Stages> cut_in_two(const Planner& plan, std::size_t most_bytes) {
    const std::size_t count = plan.nodes().size();
    for (std::size_t id = plan.input_count(); id + 1 < count; ++id) {
        const Node& node = plan.nodes()[id];
        const Node& source = *plan.steps()[id - plan.input_count()].inputs.front();
        if (node.info.shape.pixels() < source.info.shape.pixels() &&
            node.info.bytes() <= most_bytes) {
            return Stages{replan(plan, id + 1, nullptr), replan(plan, count, &node),
                          pixels_before(plan, id) / pixels_before(plan, count)};
        }
    }
    return std::nullopt;
}

} // namespace climg::engine
