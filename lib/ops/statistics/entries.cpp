#include "ops/entries.hpp"

#include <climg/histogram.hpp>
#include <climg/rescale.hpp>
#include <climg/summarize.hpp>
#include <climg/threshold.hpp>

namespace climg::ops {
namespace {

Parameter list_parameter(std::string name, std::string help, Range range = {}) {
    return {.name = std::move(name),
            .kind = Parameter::Kind::list,
            .help = std::move(help),
            .range = range};
}

std::vector<double> list_from(const Arguments& arguments, std::string_view name) {
    return find<std::vector<double>>(arguments, name).value_or(std::vector<double>());
}

Choices<ThresholdMethod> threshold_methods() {
    using enum ThresholdMethod;
    return {{"otsu", otsu}, {"li", li}, {"triangle", triangle}, {"yen", yen}, {"isodata", isodata}};
}

Parameter method_parameter() {
    return threshold_methods().parameter(
        "method", "Chooses how the level is found from the histogram.", ThresholdMethod::otsu);
}

/// An image that has a level: there is none for nothing but NaN.
InputImage spots_to_threshold() {
    return {.sample = {.content = Sample::Content::spots, .smallest = {.x = 3}}};
}

Entry threshold_entry() {
    const auto build = [](const Arguments& arguments) {
        return Threshold{threshold_methods().get(arguments, "method"),
                         find<Scalar>(arguments, "level")};
    };
    return {.name = "threshold",
            .summary =
                "Makes a mask of the pixels above a level, which each frame finds for itself.",
            .parameters = {method_parameter(),
                           {"level", Parameter::Kind::number,
                            "Uses this level, instead of finding one by a method."}},
            .build = build,
            .accuracy = always(Accuracy::exact),
            .benchmarks = {{{"method", "otsu"}}, {{"level", "100"}}},
            .examples = {{},
                         {{"level", "11.5"}},
                         {{"level", "20"}},
                         {{"method", "li"}},
                         {{"method", "triangle"}}},
            .inputs = {spots_to_threshold()},
            .result = Result::mask};
}

Entry threshold_level_entry() {
    const auto build = [](const Arguments& arguments) {
        return ThresholdLevel{threshold_methods().get(arguments, "method")};
    };
    return {.name = "threshold_level",
            .summary = "Tabulates the level that threshold would use for each frame and channel.",
            .parameters = {method_parameter()},
            .build = build,
            .accuracy = always(Accuracy::ieee),
            .benchmarks = {{{"method", "otsu"}}, {{"method", "triangle"}}},
            .examples = {{}, {{"method", "li"}}, {{"method", "yen"}}, {{"method", "isodata"}}},
            .inputs = {spots_to_threshold()},
            .result = Result::table};
}

Entry summarize_entry() {
    const auto build = [](const Arguments& arguments) {
        return Summarize{list_from(arguments, "percentiles")};
    };
    return {.name = "summarize",
            .summary = "Tabulates the count, extremes, sum, mean and standard deviation of pixels.",
            .parameters = {list_parameter(
                "percentiles", "Adds a column for each of these percentiles, such as 50,99.",
                {0, 100})},
            .build = build,
            .accuracy = always(Accuracy::ieee),
            .benchmarks = {{}, {{"percentiles", "50,99"}}},
            .examples = {{}, {{"percentiles", "0,50,99.9"}}},
            .result = Result::table};
}

Entry histogram_entry() {
    const auto build = [](const Arguments& arguments) {
        return Histogram{get<Index>(arguments, "bins"), list_from(arguments, "range")};
    };
    return {
        .name = "histogram",
        .summary = "Tabulates how many pixels lie in each of several bins of equal width.",
        .parameters = {{.name = "bins",
                        .kind = Parameter::Kind::integer,
                        .help = "Sets the number of bins.",
                        .fallback = text(Histogram{}.bins),
                        .range = {1, Histogram::max_bins}},
                       list_parameter("range", "Sets the lowest and the highest edge. Otherwise "
                                               "the bins span the least pixel to the greatest.")},
        .build = build,
        .accuracy = always(Accuracy::ieee),
        .benchmarks = {{}, {{"bins", "64"}, {"range", "0,4096"}}},
        .examples = {{}, {{"bins", "7"}, {"range", "-50,120.5"}}, {{"bins", "5000"}}},
        .result = Result::table};
}

Entry rescale_entry() {
    Parameter type = any_type_parameter(
        "Sets the pixel type of the result, which otherwise follows the input's.");
    type.samples = {"uint8", "", "float32", "int16", "", "uint32", "float64"};
    const auto build = [](const Arguments& arguments) {
        return Rescale{list_from(arguments, "percentiles"), list_from(arguments, "range"),
                       type_from(arguments)};
    };
    return {
        .name = "rescale",
        .summary = "Stretches a range of intensities over a type's range, or 0 to 1 for floats.",
        .parameters = {list_parameter(
                           "percentiles",
                           "Gives the range to stretch as two percentiles, such as 0.1,99.9.",
                           {0, 100}),
                       list_parameter("range",
                                      "Gives the range to stretch as two intensities. With neither "
                                      "option, it runs from the least pixel to the greatest."),
                       type},
        .build = build,
        .accuracy = always(Accuracy::of_result),
        .benchmarks = {{{"percentiles", "0.1,99.9"}, {"type", "uint8"}},
                       {{"range", "100,4000"}, {"type", "float32"}}},
        .examples = {{}, {{"percentiles", "2,98"}}, {{"range", "-20.5,100"}}}};
}

} // namespace

std::vector<Entry> statistics_entries() {
    return {summarize_entry(), histogram_entry(), threshold_entry(), threshold_level_entry(),
            rescale_entry()};
}

} // namespace climg::ops
