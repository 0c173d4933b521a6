#pragma once

#include "clbench/results/results.hpp"

namespace climg::bench {

/// pytest-benchmark's table, with a row for each benchmark's mode.
std::string format_statistics(const std::vector<Benchmark>& benchmarks, std::size_t width);

} // namespace climg::bench
