#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <string_view>

namespace climg::bench {

using Values = nlohmann::json;

/// Fills in a page that is written in a part of the Mustache language. `{{name}}` is a value,
/// always escaped, so that names from files stay text. `{{#name}}...{{/name}}` is repeated for each
/// member of a list, kept once for an object, and dropped if the value is missing.
std::string fill_template(std::string_view page, const Values& values);

} // namespace climg::bench
