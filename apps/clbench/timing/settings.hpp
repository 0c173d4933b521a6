#pragma once

#include "clbench/timing/measure.hpp"

#include <climg/context.hpp>

#include <string>
#include <vector>

namespace climg::bench {

/// What the timing commands share.
struct Settings {
    ContextOptions context = {};
    Pace pace = {};
    std::string json = {};    ///< The result file, if any.
    std::string variant = {}; ///< See RunOptions::variant.
    /// Which of the ways to run an operation are timed. Empty means all.
    std::vector<std::string> modes = {};
};

} // namespace climg::bench
