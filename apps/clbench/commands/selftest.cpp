#include "clbench/commands/commands.hpp"
#include "clbench/terminal/device_facts.hpp"
#include "common/conformance.hpp"
#include "common/console.hpp"
#include "core/text.hpp"

#include <climg/error.hpp>

#include <iostream>

namespace climg::bench {
namespace {

/// A broken driver fails everything, and a report must stay short enough to paste.
constexpr std::size_t failures_shown = 3;

Facts circumstances(const Context& context) {
    Facts facts = build_facts();
    facts.emplace_back("Device", context.device().name);
    const Facts device = device_facts(context.device());
    facts.insert(facts.end(), device.begin(), device.end());
    facts.emplace_back("Variants", join(context.variants(), ", "));
    return facts;
}

} // namespace

void test_device(const ContextOptions& options, const std::string& effort) {
    apps::ConformanceOptions checks{.effort = apps::parse_effort(effort),
                                    .force_float = options.precision == Precision::float32};
    // Notices are for users' images, and the suite's are odd on purpose.
    ContextOptions quiet = options;
    quiet.log = {};
    const Context context(quiet);
    if (context.device().kind == DeviceKind::reference) {
        throw DeviceError("there is no OpenCL device to test; see 'clbench devices'");
    }
    const std::size_t width = apps::output_width();
    std::cout << format_facts(circumstances(context), width) << std::endl;

    const Stopwatch watch;
    const std::vector<ops::Entry>& entries = ops::registry();
    std::vector<Row> rows{{"Operation", "Cases", "Tiled", "Comparisons", "Failures"}};
    std::string details;
    std::size_t failures = 0;
    {
        apps::ProgressBar bar("selftest");
        const auto overall = [&](double done) {
            return (static_cast<double>(rows.size() - 1) + done) /
                   static_cast<double>(entries.size());
        };
        checks.progress = [&](double done) { bar.update(overall(done)); };
        for (const ops::Entry& entry : entries) {
            bar.update(overall(0), entry.name);
            const apps::ConformanceResult result = apps::check_conformance(context, entry, checks);
            rows.push_back({entry.name, text(result.cases), text(result.tiled_cases),
                            text(result.comparisons), text(result.failures.size())});
            failures += result.failures.size();
            for (std::size_t i = 0; i < std::min(result.failures.size(), failures_shown); ++i) {
                details += text("FAILED ", apps::without_controls(result.failures[i]), '\n');
            }
        }
    }
    std::cout << format_table(rows, width) << '\n' << details;
    if (failures > 0) {
        throw Error(text(format_count(failures, "check"),
                         " failed; please paste this output into a bug report"));
    }
    std::cout << "Everything agrees with the CPU path (" << effort << " effort, "
              << apps::format_duration(watch.seconds()) << ").\n";
}

} // namespace climg::bench
