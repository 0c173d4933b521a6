#pragma once

#include "clbench/results/output_file.hpp"
#include "clbench/results/results.hpp"

#include <optional>

namespace climg::bench {

/// Collects the benchmarks of a command, and saves them if asked to.
class Recorder {
public:
    /// `json` is the result file, or empty.
    Recorder(const DeviceInfo& device, const std::string& json);

    void add(const Benchmark& benchmark) { results_.benchmarks.push_back(benchmark); }

    [[nodiscard]] const std::vector<Benchmark>& benchmarks() const { return results_.benchmarks; }

    /// Saves the file, and then throws if any result was wrong.
    void finish();

private:
    Results results_;
    std::optional<OutputFile> file_;
};

} // namespace climg::bench
