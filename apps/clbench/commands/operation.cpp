#include "clbench/commands/commands.hpp"
#include "clbench/terminal/statistics_table.hpp"
#include "clbench/timing/bench.hpp"
#include "clbench/workloads/catalogue.hpp"
#include "common/console.hpp"

#include <climg/tiff.hpp>

#include <iostream>

namespace climg::bench {
namespace {

using apps::format_duration;

void explain_missing_volume(const std::filesystem::path& file) {
    std::error_code ignored;
    if (file.filename() == "Haase_MRT_tfl3d1.tif" && !std::filesystem::exists(file, ignored)) {
        throw FileError(text(quote(file.string()),
                             " does not come with libclimg: run data/fetch.sh "
                             "to download it, or use data/synthetic-head.tif"));
    }
}

std::string describe(const ImageInfo& info) {
    return text(info.shape, ' ', info.type);
}

std::string transfer_time(const Benchmark& resident, const char* figure, std::size_t bytes) {
    const double seconds = resident.figures.at(figure);
    return text(format_duration(seconds), " for ", format_bytes(bytes), " (",
                format_rate(static_cast<double>(bytes) / seconds), ')');
}

std::string speed_up(const Outcome& outcome, const Benchmark& cpu_path) {
    std::vector<std::string> ratios;
    for (const char* mode : {resident_mode, host_mode}) {
        if (const Benchmark* benchmark = outcome.find(mode)) {
            ratios.push_back(text(
                format_number(cpu_path.timing.median() / benchmark->timing.median()), "x ", mode));
        }
    }
    return join(ratios, ", ") + ", over the CPU path";
}

std::string traffic(const Benchmark& benchmark) {
    const auto count = [&benchmark](const char* figure) {
        return static_cast<std::size_t>(benchmark.figures.at(figure));
    };
    return text(format_bytes(count("bytes_copied")), " copied, ",
                format_count(count("launches"), "launch"), ", ",
                format_count(count("tiles"), "tile"), ", ",
                format_count(count("allocations"), "allocation"), ", ",
                format_count(count("compiles"), "compile"));
}

Facts findings(const Bench& bench, const Workload& workload, const Outcome& outcome) {
    const Statistics& first = outcome.first_call;
    const std::string compiled = first.compiles == 0
                                     ? "nothing new"
                                     : text(format_duration(first.compile_seconds), " for ",
                                            format_count(first.compiles, "program"));
    Facts facts{{"Compile", text(compiled, "; the first call took ",
                                 format_duration(outcome.first_call_seconds))}};
    if (const Benchmark* resident = outcome.find(resident_mode)) {
        const double seconds = resident->timing.median();
        const double rate = outcome.bytes / seconds;
        const Shape& pixels = outcome.output ? outcome.output->shape : workload.input.shape;
        facts.emplace_back("Upload",
                           transfer_time(*resident, "upload_seconds", workload.input.bytes()));
        if (outcome.output) {
            facts.emplace_back(
                "Download", transfer_time(*resident, "download_seconds", outcome.output->bytes()));
        }
        facts.insert(
            facts.end(),
            {{"Throughput",
              text(format_number(static_cast<double>(pixels.pixels()) / seconds / 1e6), " million ",
                   outcome.output ? "output" : "input", " pixels a second, resident")},
             {"Bandwidth", text(format_rate(rate), " in and out, ",
                                format_number(100 * rate / bench.ceilings().bandwidth, 2),
                                "% of a copy's; the floor is ",
                                format_duration(resident->figures.at("floor_seconds")))}});
    }
    if (const Benchmark* host = outcome.find(host_mode)) {
        facts.emplace_back("Host to host", traffic(*host));
    }
    if (const Benchmark* cpu_path = outcome.find(cpu_path_mode);
        cpu_path && outcome.benchmarks.size() > 1) {
        facts.emplace_back("Speed-up", speed_up(outcome, *cpu_path));
    }
    facts.emplace_back("Verified", outcome.accuracy);
    return facts;
}

} // namespace

void time_operation(const Settings& settings, const ops::Entry& entry, const ops::Example& typed,
                    const std::string& file) {
    // Bad input is refused before the device is touched.
    std::optional<TiffSource> source;
    if (!file.empty()) {
        explain_missing_volume(file);
        source.emplace(file, TiffReadOptions{.log = apps::print_notice});
    }
    const ImageInfo info = source ? source->info() : standard_input(entry);
    const std::string name = apps::without_controls(
        (std::filesystem::path(file) / "").parent_path().filename().string());
    const std::vector<Workload> workloads = choose_workloads(entry, typed, info, name);

    Bench bench(settings);
    const Allocator allocator = bench.context().allocator();
    Image input = source ? Image::uninitialized(info, allocator)
                         : sample_image(entry.inputs.front(), info, allocator);
    if (source) {
        source->read({}, input);
    }
    const std::size_t width = apps::output_width();
    Facts heading = bench.describe();
    heading.emplace_back("Input", text(source ? name : "random pixels", ", ", describe(info)));
    std::cout << format_facts(heading, width) << std::flush;

    for (const Workload& workload : workloads) {
        const Outcome outcome = bench.run(workload, input, entry.name);
        std::cout << '\n'
                  << format_paragraph(text(workload.command(), " -> ",
                                           outcome.output ? describe(*outcome.output) : "a table"),
                                      width)
                  << '\n';
        if (!outcome.verified) {
            std::cout << format_facts({{"WRONG RESULT", outcome.accuracy}}, width);
            continue;
        }
        if (!outcome.benchmarks.empty()) {
            std::cout << format_statistics(outcome.benchmarks, width) << '\n';
        }
        if (outcome.find(resident_mode) != nullptr || outcome.find(host_mode) != nullptr) {
            std::cout << format_facts(findings(bench, workload, outcome), width);
        }
        std::cout.flush();
    }
    bench.finish();
}

} // namespace climg::bench
