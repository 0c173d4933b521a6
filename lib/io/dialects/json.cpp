#include "io/dialects/json.hpp"

#include "core/file.hpp"
#include "io/tiff/limits.hpp"

namespace climg::io {
namespace {

/// Done before parsing, which would already have spent the memory.
void check_limits(std::string_view description) {
    int depth = 0;
    std::uint64_t items = 0;
    bool quoted = false;
    for (std::size_t i = 0; i < description.size(); ++i) {
        const char character = description[i];
        if (quoted) {
            i += character == '\\' ? 1 : 0;
        } else if (character == '[' || character == '{' || character == ',') {
            depth += character == ',' ? 0 : 1;
            if (depth > max_metadata_depth || ++items > max_metadata_items) {
                refuse("its JSON is beyond the limits of ", max_metadata_items, " values, nested ",
                       max_metadata_depth, " deep");
            }
        } else if (character == ']' || character == '}') {
            --depth;
        }
        quoted = quoted != (character == '"');
    }
}

} // namespace

Json parse_json(std::string_view words) {
    check_limits(words);
    return Json::parse(words, nullptr, false);
}

const Json& member(const Json& object, const char* key) {
    static const Json none;
    const auto found = object.find(key);
    return found != object.end() ? *found : none;
}

std::string string_at(const Json& object, const char* key) {
    const Json& value = member(object, key);
    return value.is_string() ? value.get<std::string>() : "";
}

std::optional<double> number_at(const Json& object, const char* key) {
    const Json& value = member(object, key);
    return value.is_number() ? value.get<double>() : parse_double(string_at(object, key));
}

} // namespace climg::io
