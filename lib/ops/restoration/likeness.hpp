#pragma once

#include "ops/restoration/support.hpp"

namespace climg::restoration {

/// The fold whose result for each volume of `frames` is an Alignment. It starts from the peak of
/// each of `matches`. All images are float32.
engine::Fold aligning_fold(const Planner& planner, const Node& frames, const Node& references,
                           engine::Nodes matches);

} // namespace climg::restoration
