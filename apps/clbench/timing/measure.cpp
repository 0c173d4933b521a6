#include "clbench/timing/measure.hpp"

#include "clbench/results/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace climg::bench {
namespace {

/// A round must dwarf the cost of reading the clock.
constexpr double shortest_round = 5e-6;

double time_calls(const std::function<void()>& call, std::size_t calls) {
    const Stopwatch watch;
    for (std::size_t i = 0; i < calls; ++i) {
        call();
    }
    return watch.seconds() / static_cast<double>(calls);
}

} // namespace

double Pace::done(std::size_t rounds_so_far, double seconds_so_far) const {
    const auto count = static_cast<double>(rounds_so_far);
    if (rounds > 0) {
        return count / static_cast<double>(rounds);
    }
    const double usual = std::min(count / 7, seconds_so_far / seconds);
    const double slow = std::min(count / 3, seconds_so_far / (10 * seconds));
    const double quick = count / 2000;
    return std::max({usual, slow, quick});
}

double Timing::min() const {
    return summarize(samples).min;
}

double Timing::median() const {
    return summarize(samples).median;
}

Timing measure(const std::function<void()>& call, const Pace& pace, const Progress& progress) {
    const double warm_up = std::max(time_calls(call, 1), 1e-8);
    Timing timing{.iterations = static_cast<std::size_t>(std::ceil(shortest_round / warm_up))};
    const Stopwatch watch;
    for (double done = 0; done < 1;) {
        timing.samples.push_back(time_calls(call, timing.iterations));
        done = pace.done(timing.samples.size(), watch.seconds());
        if (progress) {
            progress(std::min(done, 1.0));
        }
    }
    return timing;
}

} // namespace climg::bench
