#include "ops/entries.hpp"

#include "core/pixel.hpp"
#include "ops/morphology/footprint_options.hpp"

#include <climg/filters.hpp>
#include <climg/gaussian.hpp>

namespace climg::ops {
namespace {

using Kind = Parameter::Kind;

Parameter sigma_parameter(std::string name, std::string_view what, bool required) {
    return {.name = std::move(name),
            .kind = Kind::lengths,
            .help =
                text(what, " It is a standard deviation, in pixels or with a unit such as 2um."),
            .required = required,
            .range = not_negative};
}

Parameter truncate_parameter() {
    return {.name = "truncate",
            .kind = Kind::number,
            .help = "Cuts the Gaussian off at this many standard deviations.",
            .fallback = "4",
            .range = not_negative};
}

Parameter signed_type_parameter() {
    Parameter type = type_parameter();
    type.help = "Sets the pixel type of the result, which is otherwise float32, or float64 for a "
                "float64 input.";
    return type;
}

/// The parameters of a filter: its own, those of the border, and perhaps its type.
std::vector<Parameter> with_border(std::vector<Parameter> own, std::optional<Parameter> type = {}) {
    own.insert(own.end(), {border_parameter(Border::reflect), fill_parameter()});
    if (type) {
        own.push_back(*type);
    }
    return own;
}

/// Sets the members that those parameters stand for, of which a filter may lack some.
template <class Filter> Operation completed(Filter filter, const Arguments& arguments) {
    filter.border = border_from(arguments);
    filter.fill = get<Scalar>(arguments, "fill");
    if constexpr (requires { filter.type; }) {
        filter.type = type_from(arguments);
    }
    if constexpr (requires { filter.truncate; }) {
        filter.sigma = find<PerAxis<Length>>(arguments, "sigma").value_or(PerAxis<Length>());
        filter.truncate = saturate<double>(get<Scalar>(arguments, "truncate"));
    }
    if constexpr (requires { filter.footprint; }) {
        filter.footprint = footprint_from(arguments);
    }
    if constexpr (requires { filter.origin; }) {
        filter.origin = origin_from(arguments);
    }
    return filter;
}

template <class Filter> Operation build_plain(const Arguments& arguments) {
    return completed(Filter{}, arguments);
}

/// Inline weights that hardly repeat, and whose magnitudes add up to about 1.
std::string sample_weights(const Zyx<Index>& size) {
    const auto [depth, height, width] = size;
    const Index count = depth * height * width;
    std::string words;
    for (Index i = 0; i < count; ++i) {
        const char* before = i % width > 0 ? "," : i / width % height > 0 ? ";" : i > 0 ? "/" : "";
        append_text(words, before, i * i % 13 + 1, "e-", std::to_string(7 * count).size());
    }
    return words;
}

Entry gaussian_entry() {
    return {.name = "gaussian",
            .summary = "Blurs with a Gaussian, or takes its derivatives.",
            .parameters = with_border(
                {sigma_parameter("sigma", "Sets the width of the blur.", true),
                 truncate_parameter(),
                 {.name = "derivative",
                  .kind = Kind::integers,
                  .help = "Takes the derivative of this order along each axis, per pixel. The "
                          "result is then a float.",
                  .range = {0, Gaussian::max_derivative}}},
                type_parameter()),
            .build =
                [](const Arguments& arguments) {
                    const auto orders = find<PerAxis<Index>>(arguments, "derivative");
                    return completed(Gaussian{.derivative = orders.value_or(PerAxis<Index>())},
                                     arguments);
                },
            .benchmarks = {{{"sigma", "2"}}, {{"sigma", "10"}}},
            .examples = {{{"sigma", "0.2um"}},
                         {{"sigma", "25,30"}, {"truncate", "3"}},
                         {{"sigma", "1.5"}, {"type", "float32"}},
                         {{"sigma", "0"}},
                         {{"sigma", "1,1.5,2"}, {"derivative", "0,2,1"}}}};
}

std::vector<Entry> derivative_entries() {
    const Parameter type = signed_type_parameter();
    return {
        {.name = "laplace",
         .summary = "Adds up the second derivatives. Bright spots become deep minima.",
         .parameters = with_border(
             {sigma_parameter("sigma", "Blurs first, and so chooses the size of the spots.", false),
              truncate_parameter()},
             type),
         .build = build_plain<Laplace>,
         .benchmarks = {{{"sigma", "2"}}},
         .examples = {{}, {{"sigma", "0.25um"}}}},
        {.name = "sobel",
         .summary = "Finds edges: the length of the gradient, by Sobel's method.",
         .parameters = with_border({}, type),
         .build = build_plain<Sobel>,
         .accuracy = always(Accuracy::of_result),
         .benchmarks = {{}},
         .examples = {{}}},
        {.name = "difference_of_gaussians",
         .summary = "Removes noise and background: a narrow blur minus a wide one.",
         .parameters = with_border(
             {sigma_parameter("sigma", "Sets the narrow blur.", true),
              sigma_parameter("wide_sigma",
                              "Sets the wide blur, which is otherwise 1.6 times sigma.", false),
              truncate_parameter()},
             type),
         .build =
             [](const Arguments& arguments) {
                 const auto wide = find<PerAxis<Length>>(arguments, "wide_sigma");
                 return completed(
                     DifferenceOfGaussians{.wide_sigma = wide.value_or(PerAxis<Length>())},
                     arguments);
             },
         .benchmarks = {{{"sigma", "2"}}},
         .examples = {{{"sigma", "1,1"}, {"wide_sigma", "0.5um"}}}}};
}

Entry convolve_entry() {
    return {
        .name = "convolve",
        .summary = "Replaces each pixel by a weighted sum of its neighbours.",
        .parameters = with_border(
            {{.name = "weights",
              .kind = Kind::weights,
              .help =
                  "Gives the weights, as rows such as '0,1,0;1,-4,1;0,1,0' with slashes between "
                  "planes. On a command line it may also be a text file or a TIFF.",
              .required = true},
             {"correlate", Kind::flag,
              "Lays the weights over the image as they are written, instead of mirrored.", "false"},
             {"origin", Kind::integers,
              "Moves the centre of the weights by this many pixels, as in SciPy."}},
            any_type_parameter("Sets the pixel type of the result. It otherwise follows the "
                               "input's, but is a float if a weight is negative.")),
        .build =
            [](const Arguments& arguments) {
                return completed(Convolve{.weights = get<Weights>(arguments, "weights"),
                                          .correlate = get<bool>(arguments, "correlate")},
                                 arguments);
            },
        .benchmarks = {{{"weights", sample_weights({1, 7, 7})}}},
        .examples = {{{"weights", "0.1,0,-0.2;0.3,0.1,0/0,0.1,0;-0.1,0,0.1"}, {"origin", "-1,0,1"}},
                     {{"weights", "0.1;0.2;0.3;0.4"}, {"correlate", "true"}},
                     {{"weights", sample_weights({1, 19, 35})}},
                     {{"weights", sample_weights({1, 35, 2})}, {"type", "float32"}},
                     {{"weights", sample_weights({5, 18, 21})}, {"type", "float32"}}}};
}

std::vector<Entry> footprint_entries() {
    std::vector<Parameter> with_percent = footprint_parameters();
    with_percent.insert(with_percent.begin(),
                        {.name = "percent",
                         .kind = Kind::number,
                         .help = "Chooses the percentile: 0 is the minimum, and 100 the maximum.",
                         .required = true,
                         .range = {0, 100}});
    const Example disk{{"radius", "7,7"}, {"footprint", "ball"}};
    return {{.name = "mean",
             .summary = "Replaces each pixel by the mean of the values around it.",
             .parameters = with_border(footprint_parameters(), type_parameter()),
             .build = build_plain<Mean>,
             .accuracy = always(Accuracy::exact_in_integers),
             .benchmarks = {{{"radius", "10"}}, disk},
             .examples = {{{"size", "2,4,5"}, {"origin", "0,1,-2"}},
                          {{"radius", "2.5"}, {"footprint", "ball"}},
                          {{"size", "200,201"}},
                          {{"size", "2,3"}}}},
            {.name = "median",
             .summary =
                 "Removes speckle, and keeps edges: the middle one of the values around a pixel.",
             .parameters = with_border(footprint_parameters()),
             .build = build_plain<Median>,
             .accuracy = always(Accuracy::exact),
             .benchmarks = {{{"size", "3"}}, {{"size", "15"}}},
             .examples = {{{"size", "3,3"}},
                          disk,
                          {{"size", "3,3,3"}},
                          {{"size", "5,5"}},
                          {{"size", "35,37"}}}},
            {.name = "percentile",
             .summary = "Replaces each pixel by a percentile of the values around it.",
             .parameters = with_border(with_percent),
             .build =
                 [](const Arguments& arguments) {
                     const double percent = saturate<double>(get<Scalar>(arguments, "percent"));
                     return completed(Percentile{.percent = percent}, arguments);
                 },
             .accuracy = always(Accuracy::exact),
             .benchmarks = {{{"percent", "10"}, {"radius", "25"}, {"footprint", "ball"}}},
             .examples = {{{"percent", "30"},
                           {"mask", "0,1;1,1;1,0/0,0;0,0;0,0/1,0;1,0;0,1"},
                           {"origin", "1,-1,0"}},
                          {{"percent", "90"}, {"size", "2,3,4"}, {"origin", "0,1,-2"}},
                          {{"percent", "100"}, {"size", "1,301"}},
                          {{"percent", "5"}, {"radius", "6,7,8"}, {"footprint", "ball"}},
                          {{"percent", "70"}, {"size", "3,6,8"}}}}};
}

} // namespace

std::vector<Entry> filter_entries() {
    std::vector<Entry> entries{gaussian_entry(), convolve_entry()};
    for (const std::vector<Entry>& more : {footprint_entries(), derivative_entries()}) {
        entries.insert(entries.end(), more.begin(), more.end());
    }
    return entries;
}

} // namespace climg::ops
