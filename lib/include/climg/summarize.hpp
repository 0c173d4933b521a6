#pragma once

#include <climg/operation.hpp>

#include <vector>

namespace climg {

/// Describes the pixels of each frame and channel in one row of a table: `count`, `min`, `max`,
/// `sum`, `mean`, `std` (over n), and a column such as `p99.9` for each percentile. NaN is skipped.
///
///     const Table table = gpu.measure(Summarize{.percentiles = {50, 99}}, image);
///     const double median = table.column<double>("p50").front();
///
/// `count` is an int64. For integer pixels so are `min`, `max` and `sum`, or uint64 for that type,
/// and they are exact; only if a sum does not fit does its column hold doubles. All else is double.
struct CLIMG_API Summarize {
    /// From 0 to 100. They interpolate between two pixels, as NumPy's do.
    std::vector<double> percentiles = {};

    operator Operation() const;
};

} // namespace climg
