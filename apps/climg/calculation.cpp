#include "calculation.hpp"

#include "common/arguments.hpp"
#include "core/pixel.hpp"

#include <climg/expression.hpp>

#include <cstdlib>

namespace climg::apps {
namespace {

/// zsh leaves the tilde of `a=~/in.tif` alone.
std::string expand_home(const std::string& path) {
    const char* home = std::getenv("HOME");
    return home != nullptr && path.starts_with("~/") ? home + path.substr(1) : path;
}

} // namespace

Calculation parse_calculation(std::string_view expression, std::span<const std::string> bindings,
                              std::optional<PixelType> type) {
    Calculation calculation;
    Variables variables;
    for (const std::string& binding : bindings) {
        const std::size_t equals = binding.find('=');
        if (equals == std::string::npos) {
            throw InvalidArgument(
                text("an input is ", quote(binding), "; expected NAME=FILE or NAME=NUMBER"));
        }
        const std::string name = binding.substr(0, equals);
        const std::string value = binding.substr(equals + 1);
        if (variables.contains(name)) {
            throw InvalidArgument(text("the name ", quote(name), " is given twice"));
        }
        if (const auto number = parse_scalar(value)) {
            const bool has_sign = value.starts_with('-') || value.starts_with('+');
            refuse_if_also_a_file(value, "a number",
                                  has_sign ? text(value.front(), '0', value.substr(1))
                                           : text('+', value));
            variables.emplace(name, *number);
        } else {
            variables.emplace(name, input(calculation.inputs.size()));
            calculation.inputs.emplace_back(expand_home(value));
        }
    }
    if (calculation.inputs.empty()) {
        throw InvalidArgument("there is no image; expected one such as a=in.tif after the output");
    }
    calculation.operation =
        Calc{.expression = parse_expression(expression, variables), .type = type};
    return calculation;
}

PixelType parse_pixel_type(std::string_view name) {
    std::vector<std::string> names;
    for (const PixelType type : all_pixel_types) {
        if (names.emplace_back(to_string(type)) == name) {
            return type;
        }
    }
    throw InvalidArgument(text("--type is ", quote(name), "; expected one of ", join(names, ", ")));
}

} // namespace climg::apps
