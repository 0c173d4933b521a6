#pragma once

#include <cstddef>
#include <vector>

namespace climg::bench {

/// What pytest-benchmark says of a set of samples, by its definitions.
struct Summary {
    double min = 0;
    double max = 0;
    double mean = 0;
    double deviation = 0; ///< Standard deviation, over n - 1.
    double median = 0;
    double lower_quartile = 0;
    double upper_quartile = 0;
    double lower_whisker = 0; ///< The least sample within 1.5 IQR of the quartiles.
    double upper_whisker = 0; ///< The greatest.
    std::size_t beyond_deviation = 0;
    std::size_t beyond_whiskers = 0;

    [[nodiscard]] double iqr() const { return upper_quartile - lower_quartile; }
};

/// Throws InvalidArgument if there are no samples.
Summary summarize(std::vector<double> samples);

} // namespace climg::bench
