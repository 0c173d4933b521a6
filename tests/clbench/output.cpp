// What clbench prints and stores.

#include "clbench/report/report.hpp"
#include "clbench/results/result_file.hpp"
#include "clbench/terminal/format.hpp"
#include "clbench/terminal/statistics_table.hpp"
#include "common/arguments.hpp"
#include "common/console.hpp"
#include "core/text.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

#include <climg/error.hpp>

#include <regex>

using namespace climg;
using namespace climg::bench;

namespace {

Results stored() {
    return read_results(FIXTURES "/format-1.json");
}

} // namespace

TEST_CASE("the statistics table keeps every column at any width") {
    const std::vector<Benchmark> rows{
        {.group = "work", .mode = "resident", .timing = {.samples = {1e-3, 2e-3, 3e-3, 4e-3, 0.1}}},
        {.group = "work", .mode = "cpu-path", .timing = {.samples = {12, 15, 18}}}};
    const std::size_t width = GENERATE(40U, 80U, 200U);
    const std::string table = format_statistics(rows, width);
    for (const std::string_view line : split(table, '\n')) {
        CHECK(line.size() <= width);
    }
    for (const char* words :
         {"Time in ms", "Min", "Max", "Mean", "StdDev", "Median", "IQR", "Outliers", "OPS",
          "Rounds", "Iterations", "3.00 (1.0)", "15000.00 (5000)", "1;1"}) {
        CHECK_THAT(table, contains(words));
    }
}

TEST_CASE("numbers and times keep three digits") {
    CHECK(format_number(0.012345) == "0.0123");
    CHECK(format_number(-1234567) == "-1,234,567");
    CHECK(apps::format_duration(12.34e-6) == "12.3 us");
    CHECK(apps::format_duration(0.9999e-3) == "1.00 ms");
    CHECK(apps::format_duration(125) == "2 min 05 s");
}

TEST_CASE("a progress line fits the terminal and tells the time left") {
    const std::string line = apps::progress_line(std::string(200, 'a') + "\n.tif", 0.25, 10, 80);
    CHECK(line.size() < 80);
    CHECK_THAT(line, contains("a .tif [#####---------------] 25%, 30 s left"));
}

TEST_CASE("sizes are read in powers of 1024") {
    CHECK(apps::parse_bytes("4096", "--memory") == 4096);
    CHECK(apps::parse_bytes("64M", "--memory") == 64U << 20U);
    CHECK(apps::parse_bytes("1.5 GiB", "--memory") == 3U << 29U);
    for (const char* bad : {"", "0", "-1M", "lots", "1X", "1Kxib", "1e99", "99999999999T"}) {
        CHECK_THROWS_WITH(apps::parse_bytes(bad, "--memory"), contains("--memory is"));
    }
}

TEST_CASE("a result file of format 1 still opens") {
    const Results results = stored();
    CHECK_THAT(results.device.name, contains("pthread"));
    CHECK(results.commit.id.size() == 40);
    REQUIRE(results.benchmarks.size() == 3);
    const Benchmark& resident = results.benchmarks.front();
    CHECK(resident.name() == "tophat-box[resident]");
    CHECK(resident.verified);
    CHECK(resident.max_error == 0);
    CHECK(resident.timing.samples.size() == 7);
    CHECK(resident.parameters.at("shape") == "1500x2000");
    CHECK(resident.figures.at("bytes") == 24e6);
}

TEST_CASE("samples and figures survive saving exactly") {
    const ScratchFolder folder;
    Results results = stored();
    results.benchmarks[0].verified = false;
    results.benchmarks[0].max_error = std::numeric_limits<double>::infinity();
    write_file(folder / "a.json", to_json(results));
    const Benchmark read = read_results(folder / "a.json").benchmarks.at(0);
    CHECK(read.timing.samples == results.benchmarks[0].timing.samples);
    CHECK(read.figures == results.benchmarks[0].figures);
    CHECK(read.max_error == results.benchmarks[0].max_error);
    CHECK_FALSE(read.verified);
}

TEST_CASE("a file that is not a result is refused by name") {
    const ScratchFolder folder;
    const std::string start = R"({"machine_info": {}, "benchmarks": [{"name": "a", "stats": )";
    const auto [content, cause] = GENERATE_COPY(table<std::string, std::string>({
        {"", "not a result file"},
        {"[1, 2]", "not a result file"},
        {std::string(100000, '['), "not a result file"},
        {R"({"clbench": {"format": 2}})", "has format 2"},
        {start + R"({"iterations": 1}}]})", "no samples"},
        {start + R"({"iterations": 1, "data": [1, -1]}}]})", "a time of -1"},
    }));
    write_file(folder / "bad.json", content);
    CHECK_THROWS_WITH(read_results(folder / "bad.json"), contains("bad.json") && contains(cause));
}

TEST_CASE("names from files stay text in a report") {
    const std::string markup = "\"><script>alert(1)</script>";
    Results results = stored();
    results.device.name = results.commit.id = results.datetime = markup;
    for (Benchmark& benchmark : results.benchmarks) {
        benchmark.group = markup;
    }
    results.benchmarks.back().library = markup;
    const std::string page = report_page({{markup, results}});
    CHECK_THAT(page, !contains("<script"));
    CHECK_THAT(page, contains("&quot;&gt;&lt;script&gt;"));
}

TEST_CASE("a report gives the ratio to a peer, but not for a wrong result") {
    Results results;
    results.benchmarks = {
        {.group = "work", .mode = resident_mode, .timing = {.samples = {0.002}}, .verified = true},
        {.group = "work",
         .mode = resident_mode,
         .library = "peer",
         .timing = {.samples = {0.007}},
         .verified = true}};
    CHECK_THAT(report_page({{"a.json", results}}), contains("3.5\u00d7 peer"));
    results.benchmarks[0].verified = false;
    CHECK_THAT(report_page({{"a.json", results}}), !contains("3.5\u00d7") && contains("WRONG"));
}

TEST_CASE("a report sums up before it charts, and shows the floor as a share") {
    Results results;
    results.benchmarks = {
        {.group = "work",
         .mode = resident_mode,
         .timing = {.samples = {0.113}},
         .verified = true,
         .figures = {{"bytes", 1e6}, {"floor_seconds", 0.001}}},
        {.group = "work", .mode = cpu_path_mode, .timing = {.samples = {0.565}}, .verified = true}};
    const std::string page = report_page({{"a.json", results}});
    CHECK(page.find("5.0 times as fast as its own CPU path") < page.find("Are transfers free?"));
    CHECK(page.find("Are transfers free?") < page.find("<h3>"));
    CHECK_THAT(page, contains("0.88%: 113 ms, floor 1.00 ms") && !contains("113\u00d7") &&
                         !contains("{{"));
}

TEST_CASE("a report's history has a chart for each workload") {
    std::vector<ResultFile> files;
    for (const char* commit : {"aaaaaaa", "bbbbbbb"}) {
        Results results{.commit = {.id = commit}};
        for (int work = 0; work < 40; ++work) {
            results.benchmarks.push_back({.group = text("work-", work),
                                          .mode = resident_mode,
                                          .timing = {.samples = {0.001}},
                                          .verified = true,
                                          .figures = {{"bytes", 1}}});
        }
        files.push_back({commit, results});
    }
    const std::string page = report_page(files);
    const auto count = [&page](const char* tag) {
        const std::regex pattern(tag);
        return std::distance(std::sregex_iterator(page.begin(), page.end(), pattern), {});
    };
    CHECK(count("<svg") == 40);
    CHECK(count("<polyline") == 40);
}
