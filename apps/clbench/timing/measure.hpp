#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <vector>

// Everything is timed by the host's clock: the units of OpenCL's event times differ on Apple's
// driver, and profiling stops it from batching.

namespace climg::bench {

class Stopwatch {
public:
    [[nodiscard]] double seconds() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// How long to go on sampling.
struct Pace {
    double seconds = 0.5;
    std::size_t rounds = 0; ///< Exactly this many instead, unless 0.

    /// The share of the sampling that is done: 1 or more once it is enough. It aims for `seconds`
    /// and seven rounds, the fewest that a comparison can judge. Very slow calls get three.
    [[nodiscard]] double done(std::size_t rounds_so_far, double seconds_so_far) const;
};

struct Timing {
    std::vector<double> samples = {}; ///< Seconds a call, one for each round.
    std::size_t iterations = 1;       ///< Calls in a round.

    [[nodiscard]] double min() const;
    [[nodiscard]] double median() const;
};

using Progress = std::function<void(double done)>;

/// Calls once to warm up, then samples. The call must return only when its work is finished.
/// `progress` runs between rounds, outside the timed span.
Timing measure(const std::function<void()>& call, const Pace& pace, const Progress& progress = {});

} // namespace climg::bench
