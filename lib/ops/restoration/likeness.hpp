#pragma once

#include "ops/restoration/support.hpp"

namespace climg::restoration {

/// The fold whose result for each volume of `frames` is an Alignment. It starts from the peak of
/// `match`. All three images are float32.
engine::Fold aligning_fold(const Planner& planner, const Node& frames, const Node& references,
                           const Node& match);

} // namespace climg::restoration
