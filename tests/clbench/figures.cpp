// The arithmetic behind clbench's figures and verdicts.

#include "clbench/results/comparison.hpp"
#include "clbench/results/statistics.hpp"
#include "clbench/results/transfer_verdict.hpp"
#include "support/catch.hpp"

#include <climg/error.hpp>

using namespace climg::bench;

namespace {

std::vector<double> ramp(double first, double step, std::size_t count) {
    std::vector<double> samples(count);
    for (std::size_t i = 0; i < count; ++i) {
        samples[i] = first + step * static_cast<double>(i);
    }
    return samples;
}

Benchmark timed(const std::vector<double>& samples, bool verified = true) {
    return {
        .group = "work", .mode = "resident", .timing = {.samples = samples}, .verified = verified};
}

} // namespace

TEST_CASE("a far sample is an outlier by both rules") {
    const Summary summary = summarize({100, 2, 3, 1, 4});
    CHECK(summary.min == 1);
    CHECK(summary.max == 100);
    CHECK(summary.mean == 22);
    CHECK(summary.deviation == Approx(43.617656975128774));
    CHECK(summary.median == 3);
    CHECK(summary.lower_quartile == 1.75);
    CHECK(summary.upper_quartile == 28);
    CHECK(summary.upper_whisker == 4);
    CHECK(summary.beyond_deviation == 1);
    CHECK(summary.beyond_whiskers == 1);
}

TEST_CASE("quartiles interpolate as in pytest-benchmark") {
    const Summary summary = summarize(ramp(1, 1, 7));
    CHECK(summary.lower_quartile == 2.25);
    CHECK(summary.upper_quartile == 5.75);
    CHECK(summary.beyond_deviation == 2);
    CHECK(summary.beyond_whiskers == 0);
}

TEST_CASE("one sample has no spread, and none is an error") {
    const Summary summary = summarize({5});
    CHECK(summary.median == 5);
    CHECK(summary.deviation == 0);
    CHECK(summary.iqr() == 0);
    CHECK_THROWS_AS(summarize({}), climg::InvalidArgument);
}

TEST_CASE("sampling goes on for seven rounds, unless calls are very slow") {
    const Pace pace{.seconds = 1};
    CHECK(pace.done(1000, 0.9) < 1);
    CHECK(pace.done(6, 3) < 1);
    CHECK(pace.done(7, 3.5) >= 1);
    CHECK(pace.done(2, 100) < 1);
    CHECK(pace.done(3, 150) >= 1);
}

TEST_CASE("the call that warms up is not a sample") {
    std::size_t calls = 0;
    const Timing timing = measure([&calls] { ++calls; }, {.rounds = 4});
    CHECK(timing.samples.size() == 4);
    CHECK(calls == 1 + 4 * timing.iterations);
}

// The expected values are those of scipy.stats.mannwhitneyu.
TEST_CASE("the Mann-Whitney test gives SciPy's p") {
    CHECK(mann_whitney(ramp(1, 1, 7), ramp(11, 1, 7)) == Approx(2.0 / 3432));
    CHECK(mann_whitney(ramp(11, 1, 6), ramp(1, 1, 6)) == Approx(2.0 / 924));
    CHECK(mann_whitney(ramp(1, 1, 8), ramp(3.5, 1, 11)) == Approx(0.0157444894));
    CHECK(mann_whitney(ramp(1, 1, 7), ramp(4, 1, 7)) == Approx(0.0372960373));
    CHECK(mann_whitney(ramp(1, 1, 40), ramp(11, 1, 50)) == Approx(8.10165975e-06));
    CHECK(mann_whitney(ramp(1, 0, 30), ramp(1, 0, 30)) == 1);
}

TEST_CASE("a change needs both a ratio beyond 1.1 and significance") {
    const Benchmark before = timed(ramp(1, 0.001, 7));
    CHECK(compare(before, timed(ramp(1.11, 0.001, 7))).change == Change::slower);
    CHECK(compare(before, timed(ramp(0.9, 0.001, 7))).change == Change::faster);
    CHECK(compare(before, timed(ramp(1.09, 0.001, 7))).change == Change::none);
    CHECK(compare(before, timed(ramp(0.5, 0.5, 7))).change == Change::none);
}

TEST_CASE("too few rounds, or a wrong result, is never called no change or faster") {
    const Benchmark before = timed(ramp(1, 0.001, 7));
    CHECK(compare(before, timed(ramp(5, 0.001, 6))).change == Change::too_few_rounds);
    CHECK(compare(before, timed(ramp(0.1, 0.001, 7), false)).change == Change::wrong);
    CHECK(compare(timed({0.1}, false), before).change == Change::unverified_before);
}

TEST_CASE("a route is free only if it adds much less than a copy, both ways") {
    const double bytes = 1 << 28;
    const Passage plain{"read-write", 0.02, 0.02};
    CHECK_THAT(
        transfer_verdict(
            {{0.01, 0.01}, {plain, {"mapped", 0.011, 0.011}, {"wrapped", 0.011, 0.02}}, bytes}),
        contains("for free when they are mapped. The best way is mapped"));
    // A discrete GPU: pinned memory is far better than pageable, but it is still a copy.
    const std::string discrete =
        transfer_verdict({{0.0002, 0.0002}, {plain, {"pinned", 0.005, 0.005}}, bytes});
    CHECK_THAT(discrete, contains("No: this machine copies"));
    CHECK_THAT(discrete, contains("The best way is pinned"));
    // Beside a slow kernel every copy is cheap, and still none is free.
    CHECK_THAT(
        transfer_verdict({{1, 1}, {{"read-write", 1.02, 1.02}, {"mapped", 1.02, 1.02}}, bytes}),
        contains("No:"));
    CHECK_THAT(transfer_verdict({{0.01, 0.02}, {plain, {"mapped", 0.018, 0.018}}, bytes}),
               contains("Cannot tell"));
}

TEST_CASE("transfers are judged by the largest size, in its quickest rounds") {
    std::vector<Benchmark> benchmarks;
    const auto add = [&](const char* mode, double bytes, double up, double down) {
        for (const auto& [direction, seconds] : {std::pair{"up", up}, {"down", down}}) {
            benchmarks.push_back({.group = "transfer",
                                  .mode = mode,
                                  .timing = {.samples = {9, seconds}},
                                  .verified = true,
                                  .parameters = {{"direction", direction}},
                                  .figures = {{"bytes", bytes}}});
        }
    };
    add("read-write", 4096, 3, 4);
    add(kernel_mode, 4096, 1, 1);
    add("read-write", 1024, 0.5, 0.5);
    const Transfers transfers = largest_transfers(benchmarks).value_or(Transfers{});
    CHECK(transfers.bytes == 4096);
    REQUIRE(transfers.passages.size() == 1);
    CHECK(transfers.added(transfers.passages.front()) == 5);

    benchmarks.back().verified = false;
    CHECK_FALSE(largest_transfers(benchmarks));
}
