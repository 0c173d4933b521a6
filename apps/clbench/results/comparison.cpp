#include "clbench/results/comparison.hpp"

#include "core/text.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace climg::bench {
namespace {

constexpr double least_ratio = 1.1;
constexpr double significance = 0.002;

/// Up to this many samples in all, every way of dividing them is counted.
constexpr std::size_t most_for_exact = 40;

/// The ranks of `a` and then of `b` among both. Ties share their mean, doubled so that it is whole.
std::vector<std::size_t> doubled_ranks(const std::vector<double>& a, const std::vector<double>& b) {
    std::vector<double> samples = a;
    samples.insert(samples.end(), b.begin(), b.end());
    std::vector<double> sorted = samples;
    std::sort(sorted.begin(), sorted.end());
    std::vector<std::size_t> ranks;
    ranks.reserve(samples.size());
    for (const double sample : samples) {
        const auto [first, end] = std::equal_range(sorted.begin(), sorted.end(), sample);
        ranks.push_back(
            static_cast<std::size_t>((first - sorted.begin()) + (end - sorted.begin())) + 1);
    }
    return ranks;
}

/// The share of all choices of `count` ranks whose sum lies at least `distance` from `mean`.
double exact_tails(const std::vector<std::size_t>& ranks, std::size_t count, double mean,
                   double distance) {
    const std::size_t total = ranks.size() * (ranks.size() + 1);
    // ways[k][s] is the number of choices of k among the ranks so far that add up to s.
    std::vector ways(count + 1, std::vector<double>(total + 1));
    ways[0][0] = 1;
    for (const std::size_t rank : ranks) {
        for (std::size_t k = count; k > 0; --k) {
            for (std::size_t sum = rank; sum <= total; ++sum) {
                ways[k][sum] += ways[k - 1][sum - rank];
            }
        }
    }
    double tails = 0;
    for (std::size_t sum = 0; sum <= total; ++sum) {
        tails += std::abs(static_cast<double>(sum) - mean) >= distance ? ways[count][sum] : 0;
    }
    return tails / std::accumulate(ways[count].begin(), ways[count].end(), 0.0);
}

/// The same from the normal distribution, with a continuity correction of half a rank.
double approximate_tails(const std::vector<std::size_t>& ranks, std::size_t count,
                         double distance) {
    const auto all = static_cast<double>(ranks.size());
    const auto chosen = static_cast<double>(count);
    double squares = 0;
    for (const std::size_t rank : ranks) {
        squares += std::pow(static_cast<double>(rank) - (all + 1), 2);
    }
    const double variance = squares * chosen * (all - chosen) / (all * (all - 1));
    return distance <= 1 ? 1 : std::erfc((distance - 1) / std::sqrt(2 * variance));
}

} // namespace

double mann_whitney(const std::vector<double>& a, const std::vector<double>& b) {
    const std::vector<std::size_t> ranks = doubled_ranks(a, b);
    const auto mean = static_cast<double>(a.size() * (ranks.size() + 1));
    const double sum = std::accumulate(
        ranks.begin(), ranks.begin() + std::ssize(a), 0.0,
        [](double total, std::size_t rank) { return total + static_cast<double>(rank); });
    const double distance = std::abs(sum - mean);
    return ranks.size() <= most_for_exact ? exact_tails(ranks, a.size(), mean, distance)
                                          : approximate_tails(ranks, a.size(), distance);
}

Comparison compare(const Benchmark& before, const Benchmark& after) {
    const std::vector<double>& a = before.timing.samples;
    const std::vector<double>& b = after.timing.samples;
    Comparison result{.ratio = after.timing.median() / before.timing.median(),
                      .p = mann_whitney(a, b)};
    if (!after.verified) {
        result.change = Change::wrong;
    } else if (!before.verified) {
        result.change = Change::unverified_before;
    } else if (std::min(a.size(), b.size()) < fewest_rounds) {
        result.change = Change::too_few_rounds;
    } else if (result.p < significance && std::max(result.ratio, 1 / result.ratio) > least_ratio) {
        result.change = result.ratio > 1 ? Change::slower : Change::faster;
    }
    return result;
}

std::vector<std::string> differences(const Results& before, const Results& after) {
    std::vector<std::string> sentences;
    const auto check = [&sentences](const char* what, const std::string& a, const std::string& b) {
        if (a != b) {
            sentences.push_back(text("the ", what, " differs: ", quote(a), " then ", quote(b)));
        }
    };
    check("machine", before.machine.node, after.machine.node);
    check("processor", before.machine.processor, after.machine.processor);
    check("system", text(before.machine.system, ' ', before.machine.release),
          text(after.machine.system, ' ', after.machine.release));
    check("device", before.device.name, after.device.name);
    check("driver", before.device.driver, after.device.driver);
    return sentences;
}

} // namespace climg::bench
