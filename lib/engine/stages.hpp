#pragma once

#include "engine/pass.hpp"
#include "engine/storeroom.hpp"

// A plan is run in stages. Each fold, kept image and loop ends one, and the steps that lead to it
// are run as a plan of their own, in tiles of their own. A plan with none of those is one stage.

namespace climg::engine {

/// Where a run takes place.
struct Site {
    Backend& backend;
    device::Counters& counters;
    std::function<void(const std::string& words)> notice;
    std::function<void(const std::string& words)> remark; ///< See Fold::remark.
};

/// Runs a whole plan. If memory is short with images kept in it, it starts again with all of them
/// in files. Throws DriverFault, or NoTileFits with a budget that is enough for every stage.
void run_plan(const Site& site, const Planner& plan, const Job& job, const Allowance& allowance);

// The rest is for the parts of a run, which call each other.

/// What all stages of a run share.
struct Run {
    const Site& site;
    Storeroom& storeroom;

    /// Any plan. `cut`, if given, is kept as well.
    void in_stages(const Planner& plan, const Job& job, const Node* cut = nullptr) const;

    /// A plan without stages, in the way that decodes its sources least (stage.cpp).
    void stage(const Planner& plan, Job job) const;

    /// The rounds of a loop on whole images, of which it returns the last (loops.cpp).
    [[nodiscard]] Kept loop(const Planner& plan, const Step& step, std::vector<Kept> images,
                            const Progress& progress) const;

    /// Room for an image that would else be decoded again and again. If the disk is full, there is
    /// a notice instead.
    [[nodiscard]] std::optional<Kept> room_to_decode_into(const ImageInfo& info) const;
};

/// The plan of one round of a loop. In one that runs until nothing changes, the last step tells
/// `changed` of each region where the result differs from the first input.
Planner plan_round(const Target& target, const Step& step,
                   const std::function<void(const Region&)>& changed);

} // namespace climg::engine
