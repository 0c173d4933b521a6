#pragma once

#include "clbench/results/results.hpp"

namespace climg::bench {

/// How many times as fast libclimg did a workload as something else did, in the same run.
struct Lead {
    std::string work;
    double ratio;
    std::string rival;
    bool agreed; ///< Whether the rival's answer was the same.
};

/// In this order, resident comes before host-to-host.
using LeadsByMode = std::map<std::string, std::vector<Lead>, std::greater<>>;

/// What resident and host-to-host mean, as a heading.
const char* title_of(const std::string& mode);

/// What several runs say about one device. Where they timed the same thing, the newest counts.
struct Findings {
    std::vector<const Results*> runs;
    std::vector<Benchmark> newest; ///< Those of clbench, right or wrong.
    LeadsByMode over_peers;        ///< Over the fastest one.
    LeadsByMode over_cpu_path;

    /// Runs are added oldest first, and must outlive this.
    void add(const Results& run);

    /// A few sentences on correctness and speed.
    [[nodiscard]] std::vector<std::string> summary() const;
};

} // namespace climg::bench
