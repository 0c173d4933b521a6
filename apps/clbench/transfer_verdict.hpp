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

/// Whether images move for free, and which way is best, in plain words. `kernel` is the time of the
/// kernel alone, and the first passage is that of plain reads and writes, which always copy.
std::string transfer_verdict(double kernel, const std::vector<Passage>& passages, double bytes);

} // namespace climg::bench
