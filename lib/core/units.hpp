#pragma once

#include <climg/spacing.hpp>

#include <optional>
#include <string_view>

namespace climg {

/// A unit as people and programs spell it: "um", "micron", with either micro sign, and so on.
std::optional<Unit> parse_unit(std::string_view word);

} // namespace climg
