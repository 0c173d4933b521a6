#pragma once

#include "engine/recipe.hpp"
#include "reference/formula.hpp"

namespace climg::ops {

/// Gives a step, whose inputs and output are set, the kernel that computes a formula.
void add_kernel(engine::Step& step, const device::Tuning& tuning,
                const std::shared_ptr<const Formula>& formula);

/// A formula of one image, as part of another kernel's ending.
device::Ending::Link link_for(const std::shared_ptr<const Formula>& formula);

} // namespace climg::ops
