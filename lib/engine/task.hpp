#pragma once

#include "engine/recipe.hpp"

#include <map>

namespace climg::engine {

/// Computes parts of one stage of a Schedule (engine/schedule.hpp), in any process. Regions are in
/// the coordinates of the whole image, so a part has the very bits that one run would give it.
class Task {
public:
    /// The results of earlier folds, by their stage numbers: see Schedule::findings().
    using Findings = std::map<std::size_t, Tallies>;
    /// One for each of sources(). They are read only within Schedule::windows().
    using Sources = std::vector<std::reference_wrapper<Source>>;

    /// The operation, inputs and room are the schedule's. For a table, `stage` is the number of
    /// stages.
    Task(Context context, Operation operation, std::vector<ImageInfo> inputs, const Room& room,
         std::size_t stage, Findings findings);

    /// The numbers of the stage's sources, and what their images are on this device.
    [[nodiscard]] std::map<std::size_t, ImageInfo> sources() const;

    /// A region of the stage's image. For slabs, it has all of the reduced axis.
    [[nodiscard]] Image compute(const Region& region, const Sources& sources,
                                const RunOptions& options = {}) const;

    // For slabs. A region says which part of the other axes a state is for.

    [[nodiscard]] Axis axis() const { return step_in(plan_).slabs->axis; }
    /// What this many states of the whole image are, joined along the reduced axis.
    [[nodiscard]] ImageInfo states(Index count) const;
    /// The state of the slab `region` alone.
    [[nodiscard]] Image gather(const Region& region, const Sources& sources,
                               const RunOptions& options = {}) const;
    [[nodiscard]] Image merge(const Region& region, Source& states,
                              const RunOptions& options = {}) const;
    [[nodiscard]] Image finish(const Region& region, Source& state,
                               const RunOptions& options = {}) const;

    // For a fold.

    /// What a region adds to the total of each of its volumes.
    [[nodiscard]] Tallies tally(const Region& region, const Sources& sources,
                                const RunOptions& options = {}) const;
    [[nodiscard]] Tallies add(std::vector<Tallies> parts) const;
    /// The results of volumes whose totals are complete.
    [[nodiscard]] Tallies conclude(Tallies totals) const;

    /// The operation's table, given the findings of all its folds.
    [[nodiscard]] Table table() const;

private:
    using Build = std::function<const Node&(Planner&, const Planner& whole, Nodes sources)>;

    [[nodiscard]] Planner plan_for(Target target, const Findings& findings) const;
    /// The whole plan for the target of `part`, to which it passes on its notices.
    [[nodiscard]] Planner plan_beside(Planner& part) const;
    [[nodiscard]] const Step& step_in(const Planner& whole) const;
    [[nodiscard]] const Node& repeat(Planner& part, const Step& step, const Region& region) const;
    [[nodiscard]] Image run(const Build& build, const Sources& sources,
                            const RunOptions& options) const;

    Context context_;
    Operation operation_;
    std::vector<ImageInfo> inputs_;
    Room room_;
    std::size_t stage_;
    Findings findings_;
    Planner plan_; ///< For the context's first choice of variant.
};

} // namespace climg::engine
