#include "clbench/report/report.hpp"

#include "clbench/report/charts.hpp"
#include "clbench/report_style.hpp"
#include "clbench/results/statistics.hpp"
#include "clbench/terminal/format.hpp"
#include "common/console.hpp"
#include "core/text.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>

namespace climg::bench {
namespace {

using apps::format_duration;

/// A figure that a logarithmic scale can show.
std::optional<double> figure(const Benchmark& benchmark, const char* name) {
    const auto found = benchmark.figures.find(name);
    const bool usable =
        found != benchmark.figures.end() && found->second > 1e-12 && found->second < 1e18;
    return usable ? std::optional(found->second) : std::nullopt;
}

std::string parameter(const Benchmark& benchmark, const char* name) {
    const auto found = benchmark.parameters.find(name);
    return found != benchmark.parameters.end() ? found->second : "";
}

/// A wrong result's time is in no chart.
bool is_charted(const Benchmark& benchmark) {
    return benchmark.library == own_library && benchmark.verified;
}

const Benchmark* find(const Results& results, const std::string& library, const std::string& group,
                      const std::string& mode) {
    const auto found = std::find_if(results.benchmarks.begin(), results.benchmarks.end(),
                                    [&](const Benchmark& benchmark) {
                                        return benchmark.library == library &&
                                               benchmark.group == group && benchmark.mode == mode;
                                    });
    return found != results.benchmarks.end() ? &*found : nullptr;
}

void add_point(std::vector<Series>& lines, const std::string& name, double x, double y) {
    auto found = std::find_if(lines.begin(), lines.end(),
                              [&name](const Series& series) { return series.name == name; });
    if (found == lines.end()) {
        found = lines.insert(found, {name, {}});
    }
    found->points.emplace_back(x, y);
}

Html titled(const std::string& title, const Html& content) {
    return content.empty() ? content : Html("h3", {}, title) + content;
}

Html section(const char* title, const char* explanation, const Html& content) {
    return content.empty() ? content : Html("h2", {}, title) + Html("p", {}, explanation) + content;
}

std::string short_id(const Commit& commit) {
    return commit.id.substr(
               0, commit.id.find_first_not_of("0123456789abcdef") == std::string::npos ? 7 : 40) +
           (commit.dirty ? "+" : "");
}

Html peer_chart(const Results& results, const std::string& mode) {
    std::vector<Bar> bars;
    for (const Benchmark& own : results.benchmarks) {
        if (!is_charted(own) || own.mode != mode) {
            continue;
        }
        for (const Benchmark& peer : results.benchmarks) {
            // A library that runs on the CPU has its data resident whenever it runs.
            const bool stands_in = mode == resident_mode && peer.mode == host_mode &&
                                   find(results, peer.library, own.group, mode) == nullptr;
            if (peer.library != own_library && peer.group == own.group &&
                (peer.mode == mode || stands_in)) {
                bars.push_back({own.group, peer.library, peer.timing.median() / own.timing.median(),
                                peer.library + (peer.verified ? "" : " *")});
            }
        }
    }
    return bars.empty() ? Html() : ratio_chart(bars);
}

Html floor_chart(const Results& results) {
    std::vector<Bar> bars;
    for (const Benchmark& benchmark : results.benchmarks) {
        const auto floor = figure(benchmark, "floor_seconds");
        if (is_charted(benchmark) && floor && parameter(benchmark, "series").empty()) {
            const double median = benchmark.timing.median();
            bars.push_back({benchmark.group, benchmark.mode, median / *floor,
                            text('(', format_duration(median), ')')});
        }
    }
    return bars.empty() ? Html() : ratio_chart(bars);
}

Html sweep_chart(const Results& results, const char* swept, const ChartAxis& axis) {
    std::vector<Series> lines;
    for (const Benchmark& benchmark : results.benchmarks) {
        if (const auto at = figure(benchmark, swept); at && is_charted(benchmark)) {
            add_point(lines, text(parameter(benchmark, "series"), ", ", benchmark.mode), *at,
                      benchmark.timing.median());
        }
    }
    return lines.empty() ? Html() : line_chart(lines, axis, {"Median time", format_duration});
}

Html transfer_chart(const Results& results, const std::string& direction) {
    std::vector<Series> lines;
    for (const Benchmark& benchmark : results.benchmarks) {
        const auto bytes = figure(benchmark, "bytes");
        if (is_charted(benchmark) && bytes && parameter(benchmark, "direction") == direction) {
            add_point(lines, benchmark.mode, *bytes, *bytes / benchmark.timing.min());
        }
    }
    const auto size = [](double bytes) { return format_bytes(static_cast<std::size_t>(bytes)); };
    return lines.empty() ? Html()
                         : line_chart(lines, {"Size", size, 4}, {"Best rate", format_rate});
}

/// The files are those of one device, oldest first.
Html history_chart(const std::vector<const Results*>& runs) {
    std::vector<std::string> commits;
    std::vector<Series> lines;
    for (const Results* run : runs) {
        for (const Benchmark& benchmark : run->benchmarks) {
            if (!is_charted(benchmark) || benchmark.mode != resident_mode ||
                !parameter(benchmark, "series").empty()) {
                continue;
            }
            if (commits.empty() || commits.back() != short_id(run->commit)) {
                commits.push_back(short_id(run->commit));
            }
            add_point(lines, benchmark.group, static_cast<double>(commits.size() - 1),
                      benchmark.timing.median());
        }
    }
    const auto commit = [&commits](double at) { return commits.at(static_cast<std::size_t>(at)); };
    return commits.size() < 2
               ? Html()
               : line_chart(lines, {"Commit", commit, 1}, {"Median time", format_duration});
}

Html histories(const std::vector<ResultFile>& files) {
    std::map<std::string, std::vector<const Results*>> by_device;
    for (const ResultFile& file : files) {
        by_device[file.results.device.name].push_back(&file.results);
    }
    Html charts;
    for (const auto& [device, runs] : by_device) {
        charts += titled(device, history_chart(runs));
    }
    return charts;
}

Html runs_table(const std::vector<ResultFile>& files) {
    std::vector<Row> rows{{"File", "Device", "Driver", "Host", "Commit", "Date"}};
    for (const auto& [name, results] : files) {
        rows.push_back({name, results.device.name, results.device.driver,
                        text(results.machine.processor, ", ", results.machine.system),
                        short_id(results.commit),
                        results.datetime.substr(0, results.datetime.find('T'))});
    }
    return html_table(rows, "words");
}

Html figures_table(const ResultFile& file) {
    std::vector<Row> rows{{"Work", "Library", "Mode", "Median", "IQR", "Rounds", "Result"}};
    bool any_wrong = false;
    for (const Benchmark& benchmark : file.results.benchmarks) {
        const Summary summary = summarize(benchmark.timing.samples);
        const bool wrong = benchmark.library == own_library && !benchmark.verified;
        any_wrong = any_wrong || wrong;
        rows.push_back({benchmark.group, benchmark.library, benchmark.mode,
                        wrong ? "-" : format_duration(summary.median),
                        wrong ? "-" : format_duration(summary.iqr()),
                        text(benchmark.timing.samples.size()),
                        wrong                ? "WRONG"
                        : benchmark.verified ? "verified"
                                             : "differs"});
    }
    return {"details",
            {},
            Html("summary", {}, file.name + (any_wrong ? " (has wrong results)" : "")) +
                html_table(rows, "numbers")};
}

/// For each device, libclimg's newest benchmark of each name. The files are oldest first.
std::map<std::string, Results> newest_by_device(const std::vector<ResultFile>& files) {
    std::map<std::string, Results> devices;
    for (const ResultFile& file : files) {
        std::vector<Benchmark>& newest = devices[file.results.device.name].benchmarks;
        for (const Benchmark& benchmark : file.results.benchmarks) {
            // The peer benchmark times the same work, but has none of the figures that are charted.
            if (benchmark.library == own_library && benchmark.figures.contains("bytes")) {
                std::erase_if(newest,
                              [&](const Benchmark& old) { return old.name() == benchmark.name(); });
                newest.push_back(benchmark);
            }
        }
    }
    return devices;
}

} // namespace

std::string report_page(std::vector<ResultFile> files) {
    std::stable_sort(files.begin(), files.end(), [](const ResultFile& a, const ResultFile& b) {
        return std::tie(a.results.commit.time, a.results.datetime) <
               std::tie(b.results.commit.time, b.results.datetime);
    });
    const auto whole = [](double value) { return format_number(value, 1); };
    const std::map<std::string, Results> newest = newest_by_device(files);
    const auto each_device = [&newest](const char* title,
                                       const std::function<Html(const Results&)>& draw) {
        Html charts;
        for (const auto& [device, results] : newest) {
            charts += titled(title + device, draw(results));
        }
        return charts;
    };
    const auto sweep = [&](const char* swept, const ChartAxis& axis) {
        return each_device("", [&](const Results& run) { return sweep_chart(run, swept, axis); });
    };
    const auto transfers = [&](const char* title, const char* direction) {
        return each_device(title,
                           [&](const Results& run) { return transfer_chart(run, direction); });
    };
    Html peers;
    Html tables;
    for (const ResultFile& file : files) {
        const std::string run = text(file.results.device.name, " (", file.name, ')');
        peers += titled("Data resident: " + run, peer_chart(file.results, resident_mode));
        peers += titled("Host to host: " + run, peer_chart(file.results, host_mode));
        tables += figures_table(file);
    }

    const char* title = "libclimg benchmarks";
    Html body = Html("h1", {}, title) + runs_table(files);
    body +=
        section("Ratio to each peer",
                "The peer's median time over libclimg's, in the same run: longer to the right is "
                "better. A star marks a peer whose answer differs from libclimg's.",
                peers);
    body +=
        section("Distance from the floor",
                "The median time over that of one launch, plus reading the input and writing the "
                "output once at the device's copy bandwidth: shorter is better.",
                each_device("", floor_chart));
    body += section("Time against radius", "A flat line means that the radius costs nothing.",
                    sweep("radius", {"Radius in pixels", whole, 2}));
    body += section("Time against size", "Where a line is flat, launches take the time.",
                    sweep("pixels", {"Input pixels", whole}));
    body += section("Transfer rate against size",
                    "Each way includes a kernel that touches every byte. 'kernel-alone' is that "
                    "kernel with nothing to move.",
                    transfers("To ", "up") + transfers("From ", "down"));
    body += section("History", "Data resident, oldest commit first.", histories(files));
    body += section("All figures", "Open a file to see its benchmarks.", tables);
    return Html::page(title, report_style, body);
}

} // namespace climg::bench
