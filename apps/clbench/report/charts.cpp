#include "clbench/report/charts.hpp"

#include "clbench/terminal/format.hpp"
#include "core/text.hpp"

#include <algorithm>
#include <cmath>

namespace climg::bench {
namespace {

constexpr double chart_width = 860;
constexpr std::size_t colours = 12;

std::string coordinate(double value) {
    return text(std::round(value * 10) / 10);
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
        return from_ + (to_ - from_) * (in_ticks(value) - first_) / (last_ - first_);
    }

    /// No more than can be labelled.
    [[nodiscard]] std::vector<double> ticks() const {
        const auto count = static_cast<int>(last_ - first_);
        std::vector<double> values;
        for (int i = 0; i <= count; i += count / 11 + 1) {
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

Html line(double x1, double y1, double x2, double y2, const char* style_class) {
    return {"path",
            {{"class", style_class},
             {"d", text('M', coordinate(x1), ' ', coordinate(y1), 'L', coordinate(x2), ' ',
                        coordinate(y2))}}};
}

Html label(double x, double y, const char* anchor, const std::string& words) {
    return {"text", {{"x", coordinate(x)}, {"y", coordinate(y)}, {"text-anchor", anchor}}, words};
}

std::string colour(std::size_t series) {
    return text("colour", series % colours);
}

/// A chart above its legend.
Html figure(double height, const Html& drawing, const std::vector<std::string>& series) {
    Html legend;
    for (std::size_t i = 0; i < series.size(); ++i) {
        legend += Html("span", {}, Html("b", {{"class", colour(i)}}) + series[i]);
    }
    return {"figure",
            {},
            Html("svg", {{"viewBox", text("0 0 ", chart_width, ' ', height)}}, drawing) +
                Html("figcaption", {}, legend)};
}

Html draw_series(Series series, const Scale& across, const Scale& up, const ChartAxis& x,
                 const ChartAxis& y) {
    std::sort(series.points.begin(), series.points.end());
    std::string path;
    Html dots;
    for (const auto& [at, value] : series.points) {
        path += text(coordinate(across(at)), ',', coordinate(up(value)), ' ');
        dots += Html("circle",
                     {{"cx", coordinate(across(at))}, {"cy", coordinate(up(value))}, {"r", "3.5"}},
                     Html("title", {}, text(series.name, ", ", x.label(at), ": ", y.label(value))));
    }
    return Html("polyline", {{"points", path}}) + dots;
}

} // namespace

Html ratio_chart(const std::vector<Bar>& bars) {
    constexpr double left = 230;
    constexpr double right = chart_width - 240; // Room for a ratio and the longest name of a peer.
    constexpr double top = 26;
    constexpr double pitch = 19;

    std::vector<double> ratios{1};
    std::vector<std::string> series;
    for (const Bar& bar : bars) {
        ratios.push_back(bar.ratio);
        if (std::find(series.begin(), series.end(), bar.series) == series.end()) {
            series.push_back(bar.series);
        }
    }
    const Scale scale(ratios, 2, left, right);

    Html drawing;
    double y = top;
    for (std::size_t i = 0; i < bars.size(); ++i) {
        const Bar& bar = bars[i];
        if (i == 0 || bar.label != bars[i - 1].label) {
            y += 7;
            drawing += label(left - 10, y + pitch / 2, "end", bar.label);
        }
        const double start = scale(std::min(bar.ratio, 1.0));
        const double end = scale(std::max(bar.ratio, 1.0));
        const auto index = std::find(series.begin(), series.end(), bar.series) - series.begin();
        drawing += Html("rect", {{"class", colour(static_cast<std::size_t>(index))},
                                 {"x", coordinate(start)},
                                 {"y", coordinate(y + 2)},
                                 {"width", coordinate(std::max(end - start, 1.0))},
                                 {"height", coordinate(pitch - 4)}});
        drawing += label(end + 6, y + pitch / 2, "start",
                         text(format_number(bar.ratio, 2), "\u00d7 ", bar.note));
        y += pitch;
    }

    Html grid = line(scale(1), top, scale(1), y + 6, "axis");
    for (const double tick : scale.ticks()) {
        grid += line(scale(tick), top, scale(tick), y + 6, "grid");
        grid += label(scale(tick), top - 12, "middle",
                      text(tick < 1 ? "1/" : "", std::max(tick, 1 / tick), "\u00d7"));
    }
    return figure(y + 10, grid + drawing, series);
}

Html line_chart(const std::vector<Series>& lines, const ChartAxis& x, const ChartAxis& y) {
    constexpr double left = 90;
    constexpr double right = chart_width - 50;
    constexpr double top = 36;
    constexpr double bottom = 320;

    std::vector<double> xs;
    std::vector<double> ys;
    for (const Series& series : lines) {
        for (const auto& [at, value] : series.points) {
            xs.push_back(at);
            ys.push_back(value);
        }
    }
    const Scale across(xs, x.factor, left, right);
    const Scale up(ys, y.factor, bottom, top);

    Html drawing = label(left, 12, "start", y.title) +
                   label((left + right) / 2, bottom + 40, "middle", x.title);
    for (const double tick : across.ticks()) {
        drawing += line(across(tick), top, across(tick), bottom, "grid");
        drawing += label(across(tick), bottom + 16, "middle", x.label(tick));
    }
    for (const double tick : up.ticks()) {
        drawing += line(left, up(tick), right, up(tick), "grid");
        drawing += label(left - 8, up(tick), "end", y.label(tick));
    }
    std::vector<std::string> names;
    for (const Series& series : lines) {
        drawing +=
            Html("g", {{"class", colour(names.size())}}, draw_series(series, across, up, x, y));
        names.push_back(series.name);
    }
    return figure(bottom + 52, drawing, names);
}

} // namespace climg::bench
