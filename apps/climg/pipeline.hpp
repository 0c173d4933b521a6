#pragma once

#include "jobs.hpp"
#include "task.hpp"

namespace climg::apps {

/// What the arguments of `climg pipe` ask for.
struct Pipeline {
    Files files = {};
    Task task = {};
};

/// Reads `IN... OUT STEP...`, where each step is an operation with its options, such as
/// "tophat --radius 5". Throws InvalidArgument.
Pipeline parse_pipeline(const std::vector<std::string>& words);

} // namespace climg::apps
