#pragma once

#include <filesystem>
#include <string>
#include <vector>

// Which files a command line reads and writes.

namespace climg::apps {

/// One run of an operation.
struct Job {
    std::vector<std::filesystem::path> inputs = {};
    std::filesystem::path output = {};
    std::filesystem::path preview = {}; ///< Empty for none.
    /// Those that were asked for as folders, and may have to be made.
    std::vector<std::filesystem::path> folders = {};
};

/// Whether a path is an existing folder, or is spelt as one with a final slash.
bool names_folder(const std::filesystem::path& path);

/// Where `output` or `preview` is a folder, the file in it is named after the first input.
Job plan_job(std::vector<std::filesystem::path> inputs, const std::filesystem::path& output,
             const std::filesystem::path& preview);

/// A job for each input of `IN... OUT`. Throws InvalidArgument if two would write the same file.
std::vector<Job> plan_jobs(const std::vector<std::string>& paths,
                           const std::filesystem::path& preview);

} // namespace climg::apps
