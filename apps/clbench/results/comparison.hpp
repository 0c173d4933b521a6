#pragma once

#include "clbench/results/results.hpp"

// Telling a change of speed from noise, by the rule of airspeed velocity (asv): the medians differ
// by more than a tenth, and a Mann-Whitney test says that chance is not the reason.

namespace climg::bench {

/// With fewer samples on each side, not even sets that lie wholly apart are significant.
inline constexpr std::size_t fewest_rounds = 7;

/// The two-sided p of the Mann-Whitney U test. It is exact for small sets, ties included.
double mann_whitney(const std::vector<double>& a, const std::vector<double>& b);

enum class Change { none, faster, slower, too_few_rounds, wrong, unverified_before };

struct Comparison {
    Change change = Change::none;
    double ratio = 1; ///< The new median over the old.
    double p = 1;
};

Comparison compare(const Benchmark& before, const Benchmark& after);

/// One sentence for each way in which the two runs' machines or devices differ.
std::vector<std::string> differences(const Results& before, const Results& after);

} // namespace climg::bench
