#include "clbench/terminal/statistics_table.hpp"

#include "clbench/results/statistics.hpp"
#include "clbench/terminal/format.hpp"
#include "core/text.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>

namespace climg::bench {
namespace {

struct TimeUnit {
    const char* name;
    double per_second;
};

TimeUnit unit_for(double seconds) {
    return seconds < 1e-4 ? TimeUnit{"us", 1e6}
           : seconds < 1  ? TimeUnit{"ms", 1e3}
                          : TimeUnit{"s", 1};
}

std::string fixed(double value, int decimals) {
    std::ostringstream stream;
    stream << std::fixed << std::setprecision(decimals) << value;
    return stream.str();
}

/// Three significant digits, but no more decimals than two.
std::string format_ratio(double value, double best) {
    if (value == best) {
        return "(1.0)";
    }
    const double ratio = value / best;
    return best > 0 ? text('(', fixed(ratio, ratio < 10 ? 2 : ratio < 100 ? 1 : 0), ')') : "(-)";
}

/// Appends a column of values, lined up on their points, each with its ratio to the best.
void add_column(std::vector<Row>& rows, const std::string& heading,
                const std::vector<double>& values, double best, int decimals) {
    std::size_t ratio_width = 0;
    for (const double value : values) {
        ratio_width = std::max(ratio_width, format_ratio(value, best).size());
    }
    rows[0].push_back(heading + std::string(ratio_width + 1, ' '));
    for (std::size_t i = 0; i < values.size(); ++i) {
        std::string ratio = format_ratio(values[i], best);
        ratio.resize(ratio_width, ' ');
        rows[i + 1].push_back(text(fixed(values[i], decimals), ' ', ratio));
    }
}

/// Enough to give a value three significant digits.
int decimals_for(double value) {
    return value > 0 ? std::clamp(2 - static_cast<int>(std::floor(std::log10(value))), 0, 6) : 0;
}

} // namespace

std::string format_statistics(const std::vector<Benchmark>& benchmarks, std::size_t width) {
    std::vector<Summary> summaries;
    summaries.reserve(benchmarks.size());
    for (const Benchmark& benchmark : benchmarks) {
        summaries.push_back(summarize(benchmark.timing.samples));
    }
    const auto column = [&summaries](const std::function<double(const Summary&)>& figure,
                                     double scale) {
        std::vector<double> values(summaries.size());
        std::transform(summaries.begin(), summaries.end(), values.begin(),
                       [&](const Summary& summary) { return figure(summary) * scale; });
        return values;
    };
    const auto least = [](const std::vector<double>& values) {
        return *std::min_element(values.begin(), values.end());
    };
    const double shortest = least(column(&Summary::min, 1));
    const TimeUnit unit = unit_for(shortest);

    std::vector<Row> rows{{text("Time in ", unit.name)}};
    for (const Benchmark& benchmark : benchmarks) {
        rows.push_back({benchmark.mode});
    }
    const auto add_times = [&](const char* heading,
                               const std::function<double(const Summary&)>& figure) {
        const std::vector<double> times = column(figure, unit.per_second);
        add_column(rows, heading, times, least(times), decimals_for(shortest * unit.per_second));
    };
    add_times("Min", &Summary::min);
    add_times("Max", &Summary::max);
    add_times("Mean", &Summary::mean);
    add_times("StdDev", &Summary::deviation);
    add_times("Median", &Summary::median);
    add_times("IQR", &Summary::iqr);

    const auto rates = column([](const Summary& summary) { return 1 / summary.mean; }, 1);
    rows[0].insert(rows[0].end(), {"Outliers", "OPS", "Rounds", "Iterations"});
    for (std::size_t i = 0; i < benchmarks.size(); ++i) {
        const Timing& timing = benchmarks[i].timing;
        rows[i + 1].insert(rows[i + 1].end(),
                           {text(summaries[i].beyond_deviation, ';', summaries[i].beyond_whiskers),
                            fixed(rates[i], decimals_for(least(rates))),
                            text(timing.samples.size()), text(timing.iterations)});
    }
    return format_table(rows, width) +
           format_paragraph("In brackets is each time's ratio to the least in its column.", width);
}

} // namespace climg::bench
