#include "clbench/report/charts.hpp"

#include "core/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace climg::bench {
namespace {

double rounded(double coordinate) {
    return std::round(coordinate * 10) / 10;
}

/// Maps values to the page. Its ends are whole ticks.
class Scale {
public:
    Scale(const std::vector<double>& values, double factor, double from, double to)
        : factor_(factor), from_(from), to_(to) {
        const auto [least, greatest] = std::minmax_element(values.begin(), values.end());
        first_ = std::floor(in_ticks(*least) + 1e-9);
        last_ = std::max(std::ceil(in_ticks(*greatest) - 1e-9), first_ + 1);
    }

    [[nodiscard]] double operator()(double value) const {
        return rounded(from_ + (to_ - from_) * (in_ticks(value) - first_) / (last_ - first_));
    }

    /// No more than can be labelled.
    [[nodiscard]] std::vector<double> ticks() const {
        const auto count = static_cast<int>(last_ - first_);
        std::vector<double> values;
        for (int i = 0; i <= count; i += count / 5 + 1) {
            values.push_back(factor_ == 1 ? first_ + i : std::pow(factor_, first_ + i));
        }
        return values;
    }

private:
    [[nodiscard]] double in_ticks(double value) const {
        return factor_ == 1 ? value : std::log(value) / std::log(factor_);
    }

    double factor_;
    double from_;
    double to_;
    double first_;
    double last_;
};

/// `from` and `to` are in percent of the room for bars.
Values bar_values(const Bar& bar, double from, double to) {
    return {{"label", bar.label},
            {"note", bar.note},
            {"side", to < from ? "behind" : "ahead"},
            {"left", std::min(from, to)},
            {"width", rounded(std::abs(to - from))}};
}

Values tick_values(const Scale& scale, const ChartAxis& axis) {
    Values ticks;
    for (const double tick : scale.ticks()) {
        ticks.push_back({{"at", scale(tick)}, {"label", axis.label(tick)}});
    }
    return ticks;
}

} // namespace

Values ratio_chart(const std::string& title, const std::vector<Bar>& bars) {
    std::vector<double> ratios{1};
    for (const Bar& bar : bars) {
        ratios.push_back(bar.value);
    }
    const Scale scale(ratios, 2, 0, 100);
    Values chart{{"title", title}};
    for (const Bar& bar : bars) {
        chart["bars"].push_back(bar_values(bar, scale(1), scale(bar.value)));
    }
    return chart;
}

Values share_chart(const std::string& title, const std::vector<Bar>& bars) {
    Values chart{{"title", title}};
    for (const Bar& bar : bars) {
        chart["bars"].push_back(bar_values(bar, 0, 100 * std::min(bar.value, 1.0)));
    }
    return chart;
}

Values line_chart(const std::string& title, std::vector<Series> lines, const ChartAxis& x,
                  const ChartAxis& y) {
    std::vector<double> xs;
    std::vector<double> ys;
    for (Series& series : lines) {
        std::sort(series.points.begin(), series.points.end());
        for (const auto& [at, value] : series.points) {
            xs.push_back(at);
            ys.push_back(value);
        }
    }
    // The page draws the plot in a box of 300 by 150.
    const Scale across(xs, x.factor, 0, 300);
    const Scale up(ys, y.factor, 150, 0);
    Values chart{
        {"title", title}, {"columns", tick_values(across, x)}, {"levels", tick_values(up, y)}};
    for (const Series& series : lines) {
        Values dots;
        for (const auto& [at, value] : series.points) {
            dots.push_back({{"x", across(at)},
                            {"y", up(value)},
                            {"label", text(x.label(at), ": ", y.label(value))}});
        }
        chart["lines"].push_back({{"name", series.name}, {"dots", dots}});
    }
    return chart;
}

} // namespace climg::bench
