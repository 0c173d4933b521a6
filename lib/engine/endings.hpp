#pragma once

#include "engine/step.hpp"

namespace climg::engine {

/// Wherever a step only changes each pixel of an image that nothing else reads, puts in its place
/// the step that makes that image, with this one as its ending. The earlier step stays in the list,
/// but nothing needs its output any more. `steps` are those of a whole plan.
void absorb_endings(std::span<Step> steps, std::size_t input_count);

} // namespace climg::engine
