#include "engine/parts.hpp"

namespace climg::engine {
namespace {

/// For each node, whether `results` depend on it, looking no further back than where `stops` says.
std::vector<bool> ancestry(const Planner& plan, Nodes results,
                           const std::function<bool(const Node&)>& stops) {
    std::vector<bool> needed(plan.nodes().size());
    for (const Node* result : results) {
        needed[result->id] = true;
    }
    for (std::size_t id = needed.size(); id-- > plan.input_count();) {
        if (const Node& node = plan.nodes()[id]; needed[id] && !stops(node)) {
            for (const Node* input : plan.step_of(node).inputs) {
                needed[input->id] = true;
            }
        }
    }
    return needed;
}

} // namespace

const Node& graft(Planner& into, const Planner& from, const Node& result,
                  Counterparts& counterparts) {
    const auto is_there = [&](const Node& node) { return counterparts[node.id] != nullptr; };
    const std::vector<bool> needed = ancestry(from, std::array{&result}, is_there);
    for (const Node& node : from.nodes()) {
        if (needed[node.id] && !is_there(node)) {
            Step step = from.step_of(node);
            for (const Node*& input : step.inputs) {
                input = counterparts[input->id];
            }
            counterparts[node.id] = &into.add(std::move(step));
        }
    }
    return *counterparts[result.id];
}

std::vector<const Node*> leaves_of(const Planner& plan, Nodes results,
                                   const std::function<bool(const Node&)>& held) {
    const std::vector<bool> needed = ancestry(plan, results, held);
    std::vector<const Node*> leaves;
    for (const Node& node : plan.nodes()) {
        if (needed[node.id] && (node.id < plan.input_count() || held(node))) {
            leaves.push_back(&node);
        }
    }
    return leaves;
}

} // namespace climg::engine
