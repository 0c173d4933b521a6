#pragma once

#include "clbench/report/template.hpp"

#include <functional>
#include <string>
#include <vector>

// Where the bars and lines of a chart lie, as values for page.html. Speeds differ by orders of
// magnitude, so scales are logarithmic unless they say otherwise, and values must be positive.

namespace climg::bench {

struct Bar {
    std::string label;
    double value;
    std::string note; ///< Follows the bar.
};

/// Bars that grow left or right from a ratio of 1.
Values ratio_chart(const std::string& title, const std::vector<Bar>& bars);

/// Bars on a linear scale from 0 to 1.
Values share_chart(const std::string& title, const std::vector<Bar>& bars);

struct Series {
    std::string name;
    std::vector<std::pair<double, double>> points; ///< x and y, in any order.
};

struct ChartAxis {
    std::function<std::string(double)> label;
    /// Between ticks. 1 means a linear axis of whole numbers instead.
    double factor = 10;
};

/// The page has colours for five lines.
Values line_chart(const std::string& title, std::vector<Series> lines, const ChartAxis& x,
                  const ChartAxis& y);

} // namespace climg::bench
