#pragma once

#include "clbench/results/results.hpp"

#include <optional>
#include <string>
#include <vector>

namespace climg::bench {

/// The mode in which a transfer's kernel is timed with nothing to move.
inline constexpr const char* kernel_mode = "kernel-alone";

/// The seconds that one way of moving bytes takes, each with a kernel that touches all of them.
/// They are of the quickest round: a copy happens in every one, but other programs disturb only
/// some.
struct Passage {
    std::string name;
    double up;
    double down;
};

/// The seconds of the kernel alone, in its quickest round and in a slow one.
struct KernelTime {
    double best;
    double slow;
};

/// Every way of moving one size.
struct Transfers {
    KernelTime kernel = {};
    /// The first is that of plain reads and writes, which always copy.
    std::vector<Passage> passages = {};
    double bytes = 0;

    /// The seconds of a round trip beyond those of its two kernels.
    [[nodiscard]] double added(const Passage& passage) const;
};

/// Those of the largest size that `clbench transfer` timed. Empty if there are none, or any was
/// wrong.
std::optional<Transfers> largest_transfers(const std::vector<Benchmark>& benchmarks);

/// Whether images move for free, and which way is best, in plain words.
std::string transfer_verdict(const Transfers& transfers);

} // namespace climg::bench
