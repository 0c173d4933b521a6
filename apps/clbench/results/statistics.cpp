#include "clbench/results/statistics.hpp"

#include <climg/error.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace climg::bench {
namespace {

double quantile(const std::vector<double>& sorted, double fraction) {
    const auto count = static_cast<double>(sorted.size());
    const double position = std::clamp(count * fraction - 0.5, 0.0, count - 1);
    const double below = sorted[static_cast<std::size_t>(std::floor(position))];
    const double above = sorted[static_cast<std::size_t>(std::ceil(position))];
    return below + (above - below) * (position - std::floor(position));
}

double standard_deviation(const std::vector<double>& samples, double mean) {
    double squares = 0;
    for (const double sample : samples) {
        squares += (sample - mean) * (sample - mean);
    }
    return samples.size() > 1 ? std::sqrt(squares / static_cast<double>(samples.size() - 1)) : 0;
}

} // namespace

Summary summarize(std::vector<double> samples) {
    if (samples.empty()) {
        throw InvalidArgument("a benchmark has no samples; expected at least one");
    }
    std::sort(samples.begin(), samples.end());
    const auto begin = samples.begin();
    const auto end = samples.end();

    Summary summary{.min = samples.front(), .max = samples.back()};
    summary.mean = std::accumulate(begin, end, 0.0) / static_cast<double>(samples.size());
    summary.deviation = standard_deviation(samples, summary.mean);
    summary.median = quantile(samples, 0.5);
    summary.lower_quartile = quantile(samples, 0.25);
    summary.upper_quartile = quantile(samples, 0.75);
    summary.beyond_deviation =
        static_cast<std::size_t>(std::count_if(begin, end, [&summary](double sample) {
            return std::abs(sample - summary.mean) > summary.deviation;
        }));

    const auto first = std::lower_bound(begin, end, summary.lower_quartile - 1.5 * summary.iqr());
    const auto last = std::upper_bound(begin, end, summary.upper_quartile + 1.5 * summary.iqr());
    summary.lower_whisker = *first;
    summary.upper_whisker = *(last - 1);
    summary.beyond_whiskers = samples.size() - static_cast<std::size_t>(last - first);
    return summary;
}

} // namespace climg::bench
