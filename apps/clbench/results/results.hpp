#pragma once

#include "clbench/timing/measure.hpp"

#include <climg/device.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace climg::bench {

inline constexpr const char* own_library = "climg";

// The ways in which an operation is timed.
inline constexpr const char* cpu_path_mode = "cpu-path";
inline constexpr const char* resident_mode = "resident";
inline constexpr const char* host_mode = "host-to-host";

/// One row of a table, and one entry of a result file.
struct Benchmark {
    std::string group; ///< The work: "tophat-box".
    std::string mode;  ///< How it was done: "resident".
    std::string library = own_library;
    Timing timing = {};
    bool verified = false;
    double max_error = 0;
    std::map<std::string, std::string> parameters = {};
    std::map<std::string, double> figures = {}; ///< Bytes moved, compiles and the like.

    /// "tophat-box[resident]"
    [[nodiscard]] std::string name() const { return group + '[' + mode + ']'; }

    /// The bytes that its kernels are planned to move, over the least possible.
    [[nodiscard]] double traffic() const {
        return figures.at("bytes_planned") / figures.at("bytes_least");
    }

    /// Empty if there is none of that name.
    [[nodiscard]] std::string parameter(const std::string& key) const;

    /// Empty if there is none of that name, or if it is not a positive number of a plausible size.
    [[nodiscard]] std::optional<double> figure(const std::string& key) const;
};

struct Machine {
    std::string node = {};
    std::string system = {};
    std::string release = {};
    std::string architecture = {};
    std::string processor = {};
    int threads = 0;
};

/// The source that the program was built from.
struct Commit {
    std::string id = {};
    std::string time = {};
    std::string branch = {};
    bool dirty = false;
};

/// One run of a timing command.
struct Results {
    Machine machine = {};
    DeviceInfo device = {};
    Commit commit = {};
    std::string datetime = {}; ///< ISO 8601, in UTC.
    std::vector<Benchmark> benchmarks = {};
};

/// This machine, build and moment, with no benchmarks yet.
Results begin_results(const DeviceInfo& device);

/// Defined in a source that the build generates.
Commit this_commit();

} // namespace climg::bench
