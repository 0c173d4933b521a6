#pragma once

#include <optional>
#include <string_view>

#include <nlohmann/json.hpp>

namespace climg::io {

using Json = nlohmann::json;

/// Refuses JSON that is beyond the limits. What is malformed gives a value that is_discarded().
Json parse_json(std::string_view words);

// A member of an object. It is null or empty if it is missing, or of another kind.
const Json& member(const Json& object, const char* key);
std::string string_at(const Json& object, const char* key);
/// It may be written as a string.
std::optional<double> number_at(const Json& object, const char* key);

} // namespace climg::io
