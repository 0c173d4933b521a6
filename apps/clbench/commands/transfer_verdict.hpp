#pragma once

#include <string>
#include <vector>

namespace climg::bench {

/// The seconds that one way of moving bytes takes, each with a kernel that touches all of them.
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

/// Whether images move for free, and which way is best, in plain words. The first
/// passage is that of plain reads and writes, which always copy.
std::string transfer_verdict(const KernelTime& alone, const std::vector<Passage>& passages,
                             double bytes);

} // namespace climg::bench
