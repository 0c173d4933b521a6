#include "engine/recent_plans.hpp"

#include <algorithm>

namespace climg::engine {

std::shared_ptr<const Planner> RecentPlans::find(const Request& request) const {
    for (const Entry& entry : entries_) {
        if (&Recipe::of(entry.operation) == &Recipe::of(request.operation) &&
            entry.plan->tuning() == request.tuning &&
            std::equal(entry.inputs.begin(), entry.inputs.end(), request.inputs.begin(),
                       request.inputs.end())) {
            return entry.plan;
        }
    }
    return nullptr;
}

void RecentPlans::add(const Request& request, std::shared_ptr<const Planner> plan) {
    constexpr std::size_t most_plans = 8;
    const auto folds = [](const Step& step) { return step.finding != nullptr; };
    if (plan->table() || plan->target().room.was_asked() ||
        std::any_of(plan->steps().begin(), plan->steps().end(), folds)) {
        return;
    }
    entries_.push_front(
        {request.operation, {request.inputs.begin(), request.inputs.end()}, std::move(plan)});
    if (entries_.size() > most_plans) {
        entries_.pop_back();
    }
}

} // namespace climg::engine
