#pragma once

#include "clbench/report/html.hpp"

#include <functional>

// Charts as inline SVG. Speeds differ by orders of magnitude, so all scales are logarithmic, and
// values must be positive. The page's style sheet supplies the colours.

namespace climg::bench {

struct Bar {
    std::string label;  ///< Shown where it differs from that of the bar above.
    std::string series; ///< Chooses the colour.
    double ratio;
    std::string note; ///< Follows the bar.
};

/// Bars that grow left or right from a ratio of 1.
Html ratio_chart(const std::vector<Bar>& bars);

struct Series {
    std::string name;
    std::vector<std::pair<double, double>> points; ///< x and y, in any order.
};

struct ChartAxis {
    std::string title;
    std::function<std::string(double)> label;
    /// Between ticks. 1 means a linear axis of whole numbers instead.
    double factor = 10;
};

Html line_chart(const std::vector<Series>& lines, const ChartAxis& x, const ChartAxis& y);

} // namespace climg::bench
