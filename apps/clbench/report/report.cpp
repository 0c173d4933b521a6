// Turns result files into the values that page.html shows.

#include "clbench/report/report.hpp"

#include "clbench/report/charts.hpp"
#include "clbench/report/findings.hpp"
#include "clbench/report/template.hpp"
#include "clbench/report_template.hpp"
#include "clbench/results/statistics.hpp"
#include "clbench/results/transfer_verdict.hpp"
#include "clbench/terminal/format.hpp"
#include "common/console.hpp"
#include "core/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <tuple>

namespace climg::bench {
namespace {

using apps::format_duration;

/// The lines of several small charts, by the title of their chart.
using Plots = std::map<std::string, std::vector<Series>>;

void add_point(std::vector<Series>& lines, const std::string& name, double x, double y) {
    auto found = std::find_if(lines.begin(), lines.end(),
                              [&name](const Series& series) { return series.name == name; });
    if (found == lines.end()) {
        found = lines.insert(found, {name, {}});
    }
    found->points.emplace_back(x, y);
}

std::string short_id(const Commit& commit) {
    const bool is_hash = commit.id.find_first_not_of("0123456789abcdef") == std::string::npos;
    return commit.id.substr(0, is_hash ? 7 : 40) + (commit.dirty ? "+" : "");
}

Values lead_charts(const LeadsByMode& by_mode) {
    Values charts;
    for (const auto& [mode, leads] : by_mode) {
        std::vector<Bar> bars;
        for (const Lead& lead : leads) {
            bars.push_back({lead.work, lead.ratio,
                            text(format_number(lead.ratio, 2), "\u00d7 ", lead.rival, "'s speed",
                                 lead.agreed ? "" : " *")});
        }
        if (!bars.empty()) {
            charts["bar_charts"].push_back(ratio_chart(title_of(mode), bars));
        }
    }
    return charts;
}

Values floor_chart(const Findings& findings) {
    std::vector<Bar> bars;
    for (const Benchmark& benchmark : findings.newest) {
        const auto floor = benchmark.figure("floor_seconds");
        if (benchmark.verified && floor && benchmark.parameter("series").empty()) {
            const double median = benchmark.timing.median();
            bars.push_back({benchmark.group, *floor / median,
                            text(format_number(100 * *floor / median, 2), "%: ",
                                 format_duration(median), ", floor ", format_duration(*floor))});
        }
    }
    return bars.empty() ? Values()
                        : Values{{"bar_charts", share_chart(title_of(resident_mode), bars)}};
}

Values line_charts(const Plots& plots, const ChartAxis& x, const ChartAxis& y) {
    Values charts;
    for (const auto& [title, lines] : plots) {
        charts["line_charts"].push_back(line_chart(title, lines, x, y));
    }
    return charts;
}

Values sweep_charts(const Findings& findings, const char* swept, double factor) {
    Plots plots;
    for (const Benchmark& benchmark : findings.newest) {
        if (const auto at = benchmark.figure(swept); at && benchmark.verified) {
            add_point(plots[benchmark.parameter("series")], benchmark.mode, *at,
                      benchmark.timing.median());
        }
    }
    const auto whole = [](double value) { return format_number(value, 1); };
    return line_charts(plots, {whole, factor}, {format_duration});
}

Values transfer_charts(const Findings& findings) {
    Plots plots;
    for (const Benchmark& benchmark : findings.newest) {
        const auto bytes = benchmark.figure("bytes");
        const std::string direction = benchmark.parameter("direction");
        if (benchmark.verified && bytes && !direction.empty()) {
            add_point(plots[direction == "up" ? "To the device" : "To the host"], benchmark.mode,
                      *bytes, *bytes / benchmark.timing.min());
        }
    }
    const auto size = [](double bytes) { return format_bytes(static_cast<std::size_t>(bytes)); };
    return line_charts(plots, {size, 4}, {format_rate});
}

Values history_charts(const Findings& findings) {
    std::vector<std::string> commits;
    Plots plots;
    for (const Results* run : findings.runs) {
        for (const Benchmark& benchmark : run->benchmarks) {
            if (benchmark.verified && benchmark.mode == resident_mode &&
                benchmark.figures.contains("bytes") && benchmark.parameter("series").empty()) {
                if (commits.empty() || commits.back() != short_id(run->commit)) {
                    commits.push_back(short_id(run->commit));
                }
                add_point(plots[benchmark.group], resident_mode,
                          static_cast<double>(commits.size() - 1), benchmark.timing.median());
            }
        }
    }
    std::erase_if(plots, [](const auto& plot) {
        return plot.second[0].points.front().first == plot.second[0].points.back().first;
    });
    const auto commit = [&commits](double at) { return commits.at(static_cast<std::size_t>(at)); };
    return line_charts(plots, {commit, 1}, {format_duration, 2});
}

Values device_values(const std::string& name, const Findings& findings) {
    Values device{{"name", name}};
    for (const std::string& sentence : findings.summary()) {
        device["summary"].push_back({{"sentence", sentence}});
    }
    const std::optional<Transfers> transfers = largest_transfers(findings.newest);
    device["transfers"] = transfers
                              ? transfer_verdict(*transfers)
                              : "These files do not say. Add one from 'clbench transfer --json'.";
    for (auto [topic, charts] : {std::pair{"peers", lead_charts(findings.over_peers)},
                                 {"cpu_path", lead_charts(findings.over_cpu_path)},
                                 {"floor", floor_chart(findings)},
                                 {"radius", sweep_charts(findings, "radius", 2)},
                                 {"size", sweep_charts(findings, "pixels", 10)},
                                 {"rates", transfer_charts(findings)},
                                 {"history", history_charts(findings)}}) {
        if (!charts.is_null()) {
            charts[topic] = Values::object(); // The page then shows that topic's heading.
            device["charts"]["name"] = name;
            device["charts"]["topics"].push_back(charts);
        }
    }
    return device;
}

Values file_values(const std::string& name, const Results& results) {
    Values file{{"name", name},
                {"device", results.device.name},
                {"driver", results.device.driver.empty() ? "unknown" : results.device.driver},
                {"host", text(results.machine.processor, ", ", results.machine.system)},
                {"commit", short_id(results.commit)},
                {"date", results.datetime.substr(0, results.datetime.find('T'))}};
    for (const Benchmark& benchmark : results.benchmarks) {
        const Summary summary = summarize(benchmark.timing.samples);
        const bool wrong = benchmark.library == own_library && !benchmark.verified;
        file["rows"].push_back({{"work", benchmark.group},
                                {"library", benchmark.library},
                                {"mode", benchmark.mode},
                                {"median", wrong ? "-" : format_duration(summary.median)},
                                {"spread", wrong ? "-" : format_duration(summary.iqr())},
                                {"rounds", benchmark.timing.samples.size()},
                                {"result", wrong                ? "WRONG"
                                           : benchmark.verified ? "verified"
                                                                : "differs"}});
    }
    return file;
}

} // namespace

std::string report_page(std::vector<ResultFile> files) {
    std::stable_sort(files.begin(), files.end(), [](const ResultFile& a, const ResultFile& b) {
        return std::tie(a.results.commit.time, a.results.datetime) <
               std::tie(b.results.commit.time, b.results.datetime);
    });
    Values values = Values::object();
    std::map<std::string, Findings> devices;
    for (const auto& [name, results] : files) {
        devices[results.device.name].add(results);
        values["files"].push_back(file_values(name, results));
    }
    std::multimap<std::size_t, Values, std::greater<>> by_runs; // The best known device leads.
    for (const auto& [name, findings] : devices) {
        by_runs.emplace(findings.runs.size(), device_values(name, findings));
    }
    for (const auto& device : by_runs) {
        values["devices"].push_back(device.second);
    }
    return fill_template(report_template, values);
}

} // namespace climg::bench
