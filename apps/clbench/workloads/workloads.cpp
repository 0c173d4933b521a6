#include "clbench/workloads/workloads.hpp"

#include "clbench/workloads/catalogue.hpp"
#include "common/arguments.hpp"
#include "common/samples.hpp"
#include "core/text.hpp"

#include <climg/error.hpp>

#include <algorithm>

namespace climg::bench {
namespace {

bool is_valid(const ops::Entry& entry, const ops::Example& options, const ImageInfo& input) {
    try {
        static_cast<void>(entry.make(apps::read_arguments(entry, options)).output(input));
        return true;
    } catch (const InvalidArgument&) {
        return false;
    }
}

ops::Example merge(const ops::Entry& entry, ops::Example defaults, const ops::Example& typed,
                   const ImageInfo& input) {
    // Affine's default matrix magnifies by 2, and only here is it known how large that comes out.
    if (entry.name == "affine" && !typed.contains("matrix") && !typed.contains("forward")) {
        defaults["shape"] = doubled(input.shape);
    }
    ops::Example options = typed;
    options.merge(defaults);
    // Some options stand in for others, as --size does for --radius. Then the defaults give way.
    return !is_valid(entry, options, input) && !typed.empty() && is_valid(entry, typed, input)
               ? typed
               : options;
}

/// Equal whether or not a default is written out.
bool same_options(const ops::Entry& entry, const ops::Example& a, const ops::Example& b) {
    const auto value = [](const ops::Example& options, const ops::Parameter& parameter) {
        const auto found = options.find(parameter.name);
        return found == options.end() ? parameter.fallback : found->second;
    };
    return std::all_of(entry.parameters.begin(), entry.parameters.end(),
                       [&](const ops::Parameter& parameter) {
                           return value(a, parameter) == value(b, parameter);
                       });
}

std::string choose_name(const ops::Entry& entry, const Workload& workload,
                        const std::string& file) {
    for (const Workload& named : named_workloads(false)) {
        if (file.empty() && named.operation == workload.operation &&
            named.input.shape == workload.input.shape && named.input.type == workload.input.type &&
            same_options(entry, named.options, workload.options)) {
            return named.name;
        }
    }
    return text(workload.command(), " on ",
                file.empty() ? text(workload.input.shape, ' ', workload.input.type) : file);
}

} // namespace

std::string Workload::command() const {
    std::string words = operation;
    for (const auto& [option, value] : options) {
        if (ops::find_entry(operation).parameter(option).kind == ops::Parameter::Kind::flag) {
            words += text(value == "true" ? " --" : " --no-", option);
        } else {
            const bool plain = value.find_first_of("; \t\n\r\x1b") == std::string::npos;
            words += text(" --", option, ' ', plain ? value : quote(value));
        }
    }
    return words;
}

ops::Arguments Workload::arguments() const {
    return apps::read_arguments(ops::find_entry(operation), options);
}

Image random_image(const ImageInfo& info, const Allocator& allocator, unsigned seed) {
    const Image pixels = apps::noise(info, seed);
    return Image(pixels.view(), allocator);
}

std::vector<Workload> choose_workloads(const ops::Entry& entry, const ops::Example& typed,
                                       const ImageInfo& input, const std::string& file) {
    std::vector<Workload> workloads;
    for (const ops::Example& defaults :
         entry.benchmarks.empty() ? std::vector<ops::Example>(1) : entry.benchmarks) {
        Workload workload{"", entry.name, merge(entry, defaults, typed, input), input};
        static_cast<void>(entry.make(workload.arguments()).output(input));
        workload.name = choose_name(entry, workload, file);
        if (std::none_of(workloads.begin(), workloads.end(), [&](const Workload& earlier) {
                return same_options(entry, earlier.options, workload.options);
            })) {
            workloads.push_back(std::move(workload));
        }
    }
    return workloads;
}

} // namespace climg::bench
