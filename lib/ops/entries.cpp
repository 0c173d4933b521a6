#include "ops/entries.hpp"

#include "core/border.hpp"

#include <algorithm>

namespace climg::ops {

Parameter border_parameter(Border fallback) {
    Parameter parameter{"border", Parameter::Kind::choice, "What lies beyond the image's edge",
                        to_string(fallback)};
    for (const Border border : all_borders) {
        parameter.choices.push_back(to_string(border));
    }
    return parameter;
}

Parameter fill_parameter() {
    return {"fill", Parameter::Kind::number, "The value of the constant borders", "0"};
}

Parameter type_parameter() {
    return {"type",
            Parameter::Kind::choice,
            "Of the result, if not the input's",
            "",
            {"float32", "float64"}};
}

Border border_from(const Arguments& arguments) {
    const auto& name = get<std::string>(arguments, "border");
    return *std::find_if(all_borders.begin(), all_borders.end(),
                         [&](Border border) { return to_string(border) == name; });
}

std::optional<PixelType> type_from(const Arguments& arguments) {
    const auto name = find<std::string>(arguments, "type");
    return name ? std::optional(*name == "float32" ? PixelType::float32 : PixelType::float64)
                : std::nullopt;
}

} // namespace climg::ops
