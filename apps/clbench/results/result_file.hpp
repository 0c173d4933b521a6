#pragma once

#include "clbench/results/results.hpp"

#include <filesystem>

// Result files are pytest-benchmark's JSON, with the device under machine_info and one more
// top-level key, "clbench".

namespace climg::bench {

/// Goes up when the meaning of a key changes. New keys leave it alone.
inline constexpr int result_format = 1;

std::string to_json(const Results& results);

/// Reads what to_json() writes, now or in any earlier release, and what pytest-benchmark does. Of
/// the machine and the device it reads only what tells them apart. Throws FileError.
Results read_results(const std::filesystem::path& path);

} // namespace climg::bench
