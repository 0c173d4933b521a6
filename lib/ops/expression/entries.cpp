#include "ops/entries.hpp"

#include "core/pixel.hpp"

#include <climg/expression.hpp>

namespace climg::ops {
namespace {

Operation build(const Arguments& arguments) {
    Calc calc{parse_expression(get<std::string>(arguments, "expression"), {{"image", input()}})};
    const auto name = find<std::string>(arguments, "type");
    for (const PixelType type : all_pixel_types) {
        if (name == to_string(type)) {
            calc.type = type;
        }
    }
    return calc;
}

} // namespace

std::vector<Entry> expression_entries() {
    Parameter type{"type", Parameter::Kind::choice,
                   "Casts the result, with rounding and saturation"};
    for (const PixelType choice : all_pixel_types) {
        type.choices.push_back(to_string(choice));
    }
    const Parameter expression{.name = "expression",
                               .kind = Parameter::Kind::text,
                               .help = "Of the pixel `image`, such as 'max(image - 100, 0) / 4'",
                               .required = true};
    return {{.name = "calc",
             .summary = "Computes an expression for each pixel, in one pass.",
             .parameters = {expression, type},
             .build = build,
             .benchmarks = {{{"expression", "max(image - 100, 0) / 4"}}},
             .examples = {{{"expression", "max(image - 100, 0) / 4"}},
                          {{"expression", "where(image > 7, clip(image, 9, 99), -abs(image))"}},
                          {{"expression", "image * 0.5 + 3"}, {"type", "int16"}}}}};
}

} // namespace climg::ops
