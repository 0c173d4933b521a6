#pragma once

#include "engine/recipe.hpp"

// Cutting a plan into the plans of its stages.

namespace climg::engine {

/// For each node of one plan, the node of another that stands for it, or null.
using Counterparts = std::vector<const Node*>;

/// Copies into `into` the steps of `from` that lead to `result`, back to the nodes that already
/// have counterparts, as every input on the way must. Returns the counterpart of `result`.
const Node& graft(Planner& into, const Planner& from, const Node& result,
                  Counterparts& counterparts);

/// The nodes that `results` are computed from without a break: inputs, and those that are `held`
/// as whole images. They come in the order of the plan.
std::vector<const Node*> leaves_of(const Planner& plan, Nodes results,
                                   const std::function<bool(const Node&)>& held);

} // namespace climg::engine
