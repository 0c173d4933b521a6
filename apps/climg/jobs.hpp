#pragma once

#include "task.hpp"

#include <filesystem>
#include <string>
#include <vector>

// Which files a command line reads and writes.

namespace climg::apps {

/// The paths on a command line, by their roles.
struct Files {
    std::vector<std::string> inputs = {};
    std::filesystem::path output = {}; ///< Empty for a table that is printed.
};

/// One run of an operation.
struct Job {
    std::vector<std::filesystem::path> inputs = {};
    std::filesystem::path output = {};  ///< All jobs that give a table have the same.
    std::filesystem::path preview = {}; ///< Empty for none.
    /// Those that were asked for as folders, and may have to be made.
    std::vector<std::filesystem::path> folders = {};
};

/// Whether a path is an existing folder, or is spelt as one with a final slash.
bool names_folder(const std::filesystem::path& path);

/// Reads `IN... OUT`. For a table, the last word is the output only if it ends in .csv or .json, so
/// that no image is ever replaced by one. Throws InvalidArgument.
Files split_files(std::vector<std::string> words, bool gives_table);

/// The number of inputs, for an operation that takes them all at once. Throws InvalidArgument if
/// the second of two images seems to have been taken for the output.
std::size_t count_joined(const Files& files);

/// A job for each input, or one for all if the task takes them at once. Where the output or
/// `preview` is a folder, the file in it is named after the job's first input.
/// Throws InvalidArgument if two would write the same file.
std::vector<Job> plan_jobs(const Task& task, const Files& files,
                           const std::filesystem::path& preview);

/// Throws InvalidArgument unless the jobs can save a table of this name beside their images.
void check_side_table(const Task& task, const std::filesystem::path& table,
                      const std::vector<Job>& jobs);

} // namespace climg::apps
