#pragma once

#include <climg/expression.hpp>

#include <span>
#include <string>

namespace climg::apps {

/// What the names in a formula stand for, and the files of those that are images.
struct Bindings {
    Variables variables = {};
    std::vector<std::string> inputs = {};
};

/// Each word is `name=FILE` or `name=NUMBER`. Throws InvalidArgument.
Bindings parse_bindings(std::span<const std::string> words);

} // namespace climg::apps
