#pragma once

#include "jobs.hpp"

#include <climg/context.hpp>
#include <climg/tiff.hpp>

namespace climg::apps {

/// The options that every command has.
struct Settings {
    ContextOptions context = {};
    TiffReadOptions reading = {};
    TiffCompression compression = TiffCompression::none;
    bool overwrite = false;
    std::string preview = {};
};

/// Runs the jobs on one context, and prints a summary or an error for each. `name` says what the
/// operation is. Returns the exit status.
int run_batch(const std::string& name, const Operation& operation, const std::vector<Job>& jobs,
              const Settings& settings);

} // namespace climg::apps
