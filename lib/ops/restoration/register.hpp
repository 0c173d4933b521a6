#pragma once

#include "ops/restoration/support.hpp"

#include <climg/drift.hpp>

namespace climg::restoration {

/// What puts each frame of a channel on the reference, in pixels. The channel counts among the
/// chosen ones. It is empty until the plan's folds have run.
using Drift = std::function<std::vector<Zyx<double>>(Index channel)>;

/// The images are the frames, and perhaps a reference.
Drift add_registration(Planner& planner, const Register& options, engine::Nodes images);

inline constexpr Zyx<const char*> shift_columns{"shift_z", "shift_y", "shift_x"};

} // namespace climg::restoration
