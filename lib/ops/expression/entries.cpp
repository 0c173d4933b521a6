#include "ops/entries.hpp"

#include "ops/expression/term.hpp"

#include <algorithm>
#include <span>

namespace climg::ops {
namespace {

Variables one_image() {
    return {{"image", input()}};
}

Expression expression_from(const Arguments& arguments, const Variables& variables) {
    return parse_expression(get<std::string>(arguments, "expression"), variables);
}

/// OpenCL lets these operators be a few units off in the last place.
bool is_approximate(const Term& term) {
    using enum Opcode;
    const Opcode code = term.code;
    const auto operands = std::span(term.operands).first(operand_count(code));
    return code == divide || code == sqrt || code == exp || code == log || code == pow ||
           std::any_of(operands.begin(), operands.end(),
                       [](const auto& operand) { return is_approximate(*operand); });
}

Accuracy accuracy(const Arguments& arguments) {
    const Expression expression = expression_from(arguments, one_image());
    return is_approximate(Term::of(expression)) ? Accuracy::of_result : Accuracy::ieee;
}

Operation with_variables(const Arguments& arguments, const Variables& variables) {
    return Calc{.expression = expression_from(arguments, variables), .type = type_from(arguments)};
}

Operation build(const Arguments& arguments) {
    return with_variables(arguments, one_image());
}

} // namespace

std::vector<Entry> expression_entries() {
    Parameter type = any_type_parameter(
        "Converts the result to this pixel type, rounding it and clipping it to the type's range.");
    type.samples = type_parameter().samples;
    const Parameter expression{
        .name = "expression",
        .kind = Parameter::Kind::text,
        .help =
            "Gives the formula, in which `image` stands for the pixel: 'max(image - 100, 0) / 4'.",
        .required = true};
    return {{.name = "calc",
             .summary = "Computes an expression for each pixel, in one pass.",
             .parameters = {expression, type},
             .build = build,
             .accuracy = accuracy,
             .benchmarks = {{{"expression", "max(image - 100, 0) / 4"}}},
             .examples = {{{"expression", "image * 0.5 + 3"}, {"type", "int16"}},
                          // These two bring pixels of any type into the range of the result.
                          {{"expression", "uint8(abs(image) * 0.01) * 2.5"}, {"type", "int16"}},
                          {{"expression", "log(abs(image) + 2) * 700"}, {"type", "int16"}},
                          {{"expression", "max(image - 100, 0) / 4"}},
                          {{"expression", "where(image > 7, clip(image, 9, 99), -abs(image))"}},
                          {{"expression", "int64(image) * 3 - uint64(image)"}},
                          {{"expression", "int16(image) // -7 + uint8(image) % 5 + image % 3"}}},
             .with_variables = with_variables}};
}

} // namespace climg::ops
