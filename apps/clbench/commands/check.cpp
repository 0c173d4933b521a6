// A newcomer's three questions, answered on one screen.

#include "clbench/commands/commands.hpp"
#include "clbench/terminal/device_facts.hpp"
#include "clbench/terminal/modes.hpp"
#include "clbench/timing/bench.hpp"
#include "clbench/timing/transfer_cost.hpp"
#include "clbench/workloads/catalogue.hpp"
#include "clbench/workloads/input_file.hpp"
#include "common/conformance.hpp"
#include "common/console.hpp"

#include <algorithm>
#include <iostream>
#include <set>

namespace climg::bench {
namespace {

void print_answer(const char* question, const std::vector<std::string>& paragraphs) {
    std::cout << question << '\n';
    const std::size_t width = std::clamp<std::size_t>(apps::output_width(), 20, 100);
    for (const std::string& paragraph : paragraphs) {
        for (const std::string& line : apps::wrap(paragraph, width - 2)) {
            std::cout << "  " << line << '\n';
        }
    }
    std::cout << std::endl;
}

/// The first operation of each family stands for the others, unless it is a pipeline that finds
/// objects. Compiling all of its steps would double the wait.
apps::ConformanceResult check_families(const Context& context, const Settings& settings) {
    const apps::ConformanceOptions options{.force_float =
                                               settings.context.precision == Precision::float32};
    apps::ConformanceResult all;
    apps::ProgressBar bar("");
    std::set<std::string> families;
    double entries = 0;
    for (const ops::Entry& entry : ops::registry()) {
        if (!entry.finds_objects && families.insert(entry.family).second) {
            bar.update(entries / static_cast<double>(ops::registry().size()),
                       "checking " + lowercase(entry.family));
            const apps::ConformanceResult one = apps::spot_check(context, entry, options);
            all.cases += one.cases;
            all.failures.insert(all.failures.end(), one.failures.begin(), one.failures.end());
        }
        ++entries;
    }
    return all;
}

/// The middle of a file's first frame and channel, small enough for a quick answer.
Image middle_of(TiffSource& source, const Allocator& allocator) {
    const Shape whole = source.info().shape;
    Shape part{.z = whole.z, .y = whole.y, .x = whole.x};
    while (part.pixels() > (4 << 20)) {
        Index& wider = part.y > part.x ? part.y : part.x;
        Index& longest = part.z > wider ? part.z : wider;
        longest /= 2;
    }
    Image image = Image::uninitialized({.shape = part, .type = source.info().type}, allocator);
    source.read(
        {.z = (whole.z - part.z) / 2, .y = (whole.y - part.y) / 2, .x = (whole.x - part.x) / 2},
        image);
    return image;
}

struct Speeds {
    std::vector<std::string> sentences;
    std::vector<std::string> failures = {};
};

Speeds time_two_operations(Bench& bench, std::optional<TiffSource>& source,
                           const std::string& name) {
    const Allocator allocator = bench.context().allocator();
    Image input = source ? middle_of(*source, allocator) : Image();
    const bool is_part = source && input.shape() != source->info().shape;
    Speeds speeds{{text("This compares it with the CPU path, on ", is_part ? "a part of " : "",
                        source ? name : "random pixels", '.')}};
    for (const auto& [operation, subject] : {std::pair{"affine", "Magnifying by 2 (affine)"},
                                             {"tophat", "Subtracting the background (top-hat)"}}) {
        const ops::Entry& entry = ops::find_entry(operation);
        if (!source) {
            input = random_image(standard_input(entry), allocator);
        }
        const Workload workload = choose_workloads(entry, {}, input.info(), name).front();
        const Outcome outcome = bench.run(workload, input, operation);
        if (!outcome.verified) {
            speeds.failures.push_back(text(workload.name, ": ", outcome.accuracy));
            continue;
        }
        // The result may be too large to stay on the device.
        const Benchmark* resident = outcome.find(resident_mode);
        const Benchmark& best = resident != nullptr ? *resident : *outcome.find(host_mode);
        speeds.sentences.push_back(
            text(subject, " is ", times_as_fast(outcome.speed_up(best.mode).value_or(1)), ", at ",
                 apps::format_duration(best.timing.median()), ". With transfers included, it is ",
                 times_as_fast(outcome.speed_up(host_mode).value_or(1)), '.'));
    }
    return speeds;
}

std::string describe_cost(const TransferCost& cost, const char* subject) {
    if (cost.is_free()) {
        return text("Yes for ", subject, ": they are used in place.");
    }
    return text("No for ", subject, ": ", format_bytes(cost.bytes), " there and back adds ",
                apps::format_duration(cost.seconds), '.');
}

std::vector<std::string> time_transfers_briefly(const Context& context, const Settings& settings) {
    apps::ProgressBar bar("");
    bar.update(0, "timing transfers");
    const TransferCost pooled = cost_for_context_images(context, settings);
    const TransferCost own = cost_for_own_memory(context, settings);
    std::vector answer{describe_cost(pooled, "images that a Context allocates"),
                       describe_cost(own, "your own arrays, such as NumPy's")};
    if (!pooled.is_free()) {
        answer.emplace_back("So keep images on the device between operations.");
    }
    return answer;
}

void print_bug_report(const DeviceInfo& device, const std::vector<std::string>& failures) {
    Facts facts = build_facts();
    facts.emplace_back("Device", device_title(device));
    if (device.kind != DeviceKind::reference) {
        facts.emplace_back("Driver", text(device.driver, ", ", format_bytes(device.memory),
                                          device.shares_memory ? " shared" : " of its own",
                                          ", groups of ", device.largest_group,
                                          device.has_double ? ", float64" : ", no float64"));
    }
    for (const std::string& failure : failures) {
        facts.emplace_back("FAILED", apps::without_controls(failure));
    }
    std::cout << "For a bug report, paste this:\n" << format_facts(facts, apps::output_width());
}

} // namespace

void check_device(const Settings& settings, const std::string& file) {
    constexpr const char* first_question = "Does my GPU work?";
    std::optional<TiffSource> source = open_input(file);
    // Notices are for users' images, and those of the checks are odd on purpose.
    Settings quiet = settings;
    quiet.context.log = {};
    Bench bench(quiet);
    const DeviceInfo& device = bench.context().device();
    if (!bench.has_device()) {
        print_answer(first_question,
                     {"No OpenCL device is in use, so libclimg does its work in plain C++ on the "
                      "processor. The results are the same, but slower. 'clbench devices' lists "
                      "the devices, or says which driver to install."});
        print_bug_report(device, {});
        bench.finish();
        return;
    }

    const apps::ConformanceResult families = check_families(bench.context(), quiet);
    const Speeds speeds = families.failures.empty()
                              ? time_two_operations(bench, source, input_name(file))
                              : Speeds{{}, families.failures};
    if (!speeds.failures.empty()) {
        print_answer(first_question,
                     {text("No. ", device.name,
                           " failed the checks that are listed below, so its speed means nothing. "
                           "Until that is mended, --device reference gives right answers.")});
        print_bug_report(device, speeds.failures);
        throw Error("the device failed a check; 'clbench selftest' tells more");
    }
    const std::string subject = device.kind == DeviceKind::cpu
                                    ? "No GPU is in use, but OpenCL works on the processor. It"
                                    : "Yes. " + device.name;
    print_answer(first_question,
                 {text(subject, " passed a check from each of the ", families.cases,
                       " families of operations. Its answers are those of the CPU path, which is "
                       "libclimg's plain C++ running on every core.")});
    print_answer("How much faster is it?", speeds.sentences);
    print_answer("Are transfers free?", time_transfers_briefly(bench.context(), quiet));
    print_bug_report(device, {});
    bench.finish();
}

} // namespace climg::bench
