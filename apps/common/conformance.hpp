#pragma once

#include "common/cases.hpp"

#include <climg/context.hpp>

#include <functional>
#include <string>
#include <vector>

// What every registered operation must do on every device: agree with the CPU path, in each kernel
// variant, in tiles as in one piece, and on resident images, writing every pixel of its output.

namespace climg::apps {

struct ConformanceOptions {
    Effort effort = Effort::normal;
    /// The context was made with Precision::float32.
    bool force_float = false;
    /// Called after each case with the fraction done. It may throw to stop the run.
    std::function<void(double done)> progress = {};
};

struct ConformanceResult {
    int cases = 0;       ///< Combinations of arguments, shape and pixel type.
    int tiled_cases = 0; ///< Of those, how many also ran in several tiles.
    int comparisons = 0;
    /// One line each, with all that it takes to repeat the case.
    std::vector<std::string> failures = {};
};

/// Checks one case, and adds to `result`. Errors of the device are reported as failures, not
/// thrown.
void check_case(const Context& context, const ops::Entry& entry, const Case& checked,
                const ConformanceOptions& options, ConformanceResult& result);

/// A quick look at an entry: one case in one piece, with the kernels that a run would choose.
ConformanceResult spot_check(const Context& context, const ops::Entry& entry,
                             const ConformanceOptions& options);

/// Checks all the cases of an entry.
ConformanceResult check_conformance(const Context& context, const ops::Entry& entry,
                                    const ConformanceOptions& options = {});

} // namespace climg::apps
