#pragma once

#include "core/lattice.hpp"
#include "engine/pass.hpp"

namespace climg::engine {

/// What a step that skips frames, channels or slices of its input is left to do if it is given only
/// the planes that it keeps. A window is one block, so it would hold those in between as well.
struct Picking {
    /// Along y and x, it is all of the input.
    Lattice planes = {};
    std::function<const Node&(Planner&, const Node& planes)> rest = {};
};

/// A plan and its job, changed so that the planes which its steps skip are not read or uploaded.
class Picked {
public:
    /// Whether there are any such planes.
    static bool helps(const Backend& backend, const Planner& plan, const Job& job);

    Picked(const Backend& backend, const Planner& plan, Job job);
    Picked(const Picked&) = delete;
    Picked& operator=(const Picked&) = delete;

    [[nodiscard]] const Planner& plan() const { return *plan_; }
    [[nodiscard]] const Job& job() const { return job_; }

private:
    std::vector<std::unique_ptr<Source>> sources_;
    Job job_;
    std::optional<Planner> plan_;
};

} // namespace climg::engine
