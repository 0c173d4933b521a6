#pragma once

#include <climg/operation.hpp>

#include <filesystem>
#include <optional>
#include <span>
#include <string>

namespace climg::apps {

/// An expression of `climg calc`, and the files that it runs on.
struct Calculation {
    Operation operation = {};
    std::vector<std::filesystem::path> inputs = {};
};

/// Each binding is `name=FILE` or `name=NUMBER`. Throws InvalidArgument.
Calculation parse_calculation(std::string_view expression, std::span<const std::string> bindings,
                              std::optional<PixelType> type);

/// By NumPy's name. Throws InvalidArgument.
PixelType parse_pixel_type(std::string_view name);

} // namespace climg::apps
