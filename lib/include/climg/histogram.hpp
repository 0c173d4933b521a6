#pragma once

#include <climg/operation.hpp>

#include <vector>

namespace climg {

/// Counts the pixels of each frame and channel in bins of equal width, as `numpy.histogram` does.
/// The table has a row for each bin, with the doubles `low` and `high` and the int64 `count`. A bin
/// holds its low edge but not its high one, except that the last holds both.
///
///     const Table table = gpu.measure(Histogram{.bins = 64, .range = {0, 4096}}, image);
struct CLIMG_API Histogram {
    Index bins = 256;
    /// The outer edges, low and high. Pixels beyond them are not counted. Without them, each frame
    /// and channel has its own: its least and greatest finite pixel.
    std::vector<double> range = {};

    static constexpr Index max_bins = Index{1} << 20;

    operator Operation() const;
};

} // namespace climg
