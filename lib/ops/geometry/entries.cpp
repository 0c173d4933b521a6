#include "ops/entries.hpp"

#include "core/text.hpp"

#include <climg/geometry.hpp>

namespace climg::ops {
namespace {

using Kind = Parameter::Kind;

template <class T> PerAxis<T> list(const Arguments& arguments, std::string_view name) {
    return find<PerAxis<T>>(arguments, name).value_or(PerAxis<T>());
}

double degrees(const Arguments& arguments) {
    return std::visit([](auto number) { return static_cast<double>(number); },
                      get<Scalar>(arguments, "degrees").value());
}

Affine affine(const Arguments& arguments) {
    return {.matrix = get<Matrix>(arguments, "matrix"),
            .shape = list<Index>(arguments, "shape"),
            .forward = get<bool>(arguments, "forward"),
            .prefilter = get<bool>(arguments, "prefilter")};
}

Zoom zoom(const Arguments& arguments) {
    return {.factor = list<double>(arguments, "factor"),
            .shape = list<Index>(arguments, "shape"),
            .antialias = get<bool>(arguments, "antialias")};
}

Rotate rotate(const Arguments& arguments) {
    const auto& plane = get<std::string>(arguments, "plane");
    return {.degrees = degrees(arguments),
            .plane = plane == "zx"   ? Plane::zx
                     : plane == "zy" ? Plane::zy
                                     : Plane::yx,
            .crop = get<bool>(arguments, "crop")};
}

Shift shift(const Arguments& arguments) {
    return {.by = list<Length>(arguments, "by")};
}

Isotropic isotropic(const Arguments& /*arguments*/) {
    return {};
}

Deskew deskew(const Arguments& arguments) {
    const std::vector<Length> steps = list<Length>(arguments, "step").values();
    if (steps.size() > 1) {
        throw InvalidArgument(text("the step has ", steps.size(), " values; expected one"));
    }
    return {.degrees = degrees(arguments),
            .step = steps.empty() ? std::nullopt : std::optional(steps.front())};
}

/// Adds the parameters that every transform has.
template <class T> Entry transform(T (*read)(const Arguments&), Entry entry) {
    entry.parameters.insert(
        entry.parameters.end(),
        {{"order", Kind::integer, "Of the spline: 0 nearest, 1 linear, 3 cubic, up to 5", "1"},
         border_parameter(T{}.border),
         fill_parameter(),
         type_parameter()});
    entry.build = [read](const Arguments& arguments) -> Operation {
        const Index order = get<Index>(arguments, "order");
        if (order < 0 || order > 5) {
            throw InvalidArgument(text("the order is ", order, "; expected 0 to 5"));
        }
        T parameters = read(arguments);
        parameters.order = static_cast<int>(order);
        parameters.border = border_from(arguments);
        parameters.fill = get<Scalar>(arguments, "fill");
        parameters.type = type_from(arguments);
        return parameters;
    };
    entry.accuracy = [](const Arguments& arguments) {
        return get<Index>(arguments, "order") == 0 ? Accuracy::exact : Accuracy::of_input;
    };
    return entry;
}

} // namespace

std::vector<Entry> geometry_entries() {
    const Parameter shape{"shape", Kind::integers, "Of the output"};
    const char* const tilted = "0.93,0.11,-0.07,0.413;-0.21,0.87,0.37,-1.731;0.13,-0.41,1.09,2.357";
    return {
        transform(
            affine,
            {.name = "affine",
             .summary = "Resamples through a matrix that maps output indices to input indices.",
             .parameters =
                 {{.name = "matrix",
                   .kind = Kind::matrix,
                   .help = "2x2, 2x3, 3x3, 3x4 or 4x4, in z,y,x order",
                   .required = true},
                  shape,
                  {"forward", Kind::flag, "The matrix maps the input to the output", "false"},
                  {"prefilter", Kind::flag,
                   "Above order 1, turn the input into spline coefficients first", "true"}},
             .benchmarks = {{{"matrix", "0.5,0,0;0,0.5,0;0,0,0.5"}, {"type", "float32"}}},
             .examples = {{{"matrix", tilted}},
                          {{"matrix", "0.5,0,0,-1;0,-0.75,0,9;0,0,1.25,-20.5"}},
                          {{"matrix", tilted}, {"shape", "9,21,70"}, {"forward", "true"}},
                          {{"matrix", "2.371,1.113,-40.017;-0.919,3.057,7.703"},
                           {"prefilter", "false"}},
                          {{"matrix", "0,1,0,0;0,0,1,-2;1,0,0,1"}},
                          // Many of its coordinates are halves, which doubles only come close to.
                          {{"matrix", "0.7,0.1,0;-0.3,0.7,2.1"}, {"order", "0"}}}}),
        transform(zoom,
                  {.name = "zoom",
                   .summary = "Resizes by a factor or to a shape.",
                   .parameters = {{"factor", Kind::numbers, "How many times larger the output is"},
                                  shape,
                                  {"antialias", Kind::flag,
                                   "Average the axes that shrink, above order 0", "true"}},
                   .benchmarks = {{{"factor", "2"}}},
                   .examples = {{{"factor", "2"}},
                                {{"shape", "4,8,16"}, {"order", "1"}},
                                {{"factor", "1.5"}, {"order", "0"}},
                                {{"shape", "128,4"}},
                                {{"shape", "2,16,32"}, {"antialias", "false"}}}}),
        transform(rotate,
                  {.name = "rotate",
                   .summary = "Turns about the centre.",
                   .parameters =
                       {{.name = "degrees",
                         .kind = Kind::number,
                         .help = "Anticlockwise, as a y,x image is displayed",
                         .required = true},
                        {"plane", Kind::choice, "The two axes that turn", "yx", {"yx", "zx", "zy"}},
                        {"crop", Kind::flag, "Keep the field of view instead of growing the canvas",
                         "false"}},
                   .benchmarks = {{{"degrees", "30"}}},
                   .examples = {{{"degrees", "31.7"}},
                                {{"degrees", "-23"}, {"order", "1"}, {"type", "float32"}},
                                {{"degrees", "-107.3"}, {"plane", "zx"}, {"crop", "true"}},
                                {{"degrees", "90"}, {"plane", "zy"}}}}),
        transform(shift, {.name = "shift",
                          .summary = "Moves the content towards higher indices.",
                          .parameters = {{.name = "by",
                                          .kind = Kind::lengths,
                                          .help = "In pixels, or with a unit such as 2um",
                                          .required = true}},
                          .benchmarks = {{{"by", "1.5"}}},
                          .examples = {{{"by", "0.3,-2.5,40.25"}}, {{"by", "3,-1"}}}}),
        transform(isotropic, {.name = "isotropic",
                              .summary = "Zooms every axis to the finest spacing.",
                              .parameters = {},
                              .examples = {{}}}),
        transform(
            deskew,
            {.name = "deskew",
             .summary = "Brings a stage-scanned light-sheet stack into the coverslip's frame.",
             .parameters = {{"degrees", Kind::number, "Between the sheet and the scan direction",
                             "30"},
                            {"step", Kind::lengths,
                             "Of the stage between planes, such as 0.3um, if not the z spacing"}},
             .examples = {{{"degrees", "31.8"}}, {{"degrees", "141.3"}, {"step", "0.371um"}}}}),
    };
}

} // namespace climg::ops
