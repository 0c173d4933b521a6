#include "io/dialects/shaped.hpp"

#include "io/tiff/limits.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

namespace climg::io {
namespace {

using nlohmann::json;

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

std::string string_at(const json& object, const char* key) {
    const auto found = object.find(key);
    return found != object.end() && found->is_string() ? found->get<std::string>() : "";
}

/// The array's dimensions that are longer than 1.
std::vector<Dimension> array_dimensions(const json& object) {
    const json& shape = object.at("shape");
    const std::string axes = string_at(object, "axes");
    std::vector<Dimension> dimensions;
    for (std::size_t i = 0; i < shape.size(); ++i) {
        const Index size = parse_count(shape[i].dump(), "a dimension");
        if (size > 1) {
            dimensions.push_back({axes.size() == shape.size() ? axes[i] : 'Q', size});
        }
    }
    return dimensions;
}

/// Takes the dimensions within a page off the end. False if they are not the page's.
bool remove_page_dimensions(Metadata& metadata, const Page& page) {
    const Dimension samples{'S', page.format.samples};
    const Dimension rows{'Y', page.format.height};
    const Dimension columns{'X', page.format.width};
    auto& dimensions = metadata.dimensions;
    for (const Dimension& expected :
         page.planar ? std::array{columns, rows, samples} : std::array{samples, columns, rows}) {
        if (expected.size == 1) {
            continue;
        }
        if (dimensions.empty() || dimensions.back().size != expected.size) {
            return false;
        }
        const char letter = dimensions.back().letter;
        if (expected.letter == 'S' && std::string_view("TZYX").find(letter) != std::string::npos) {
            metadata.samples_letter = letter;
        }
        dimensions.pop_back();
    }
    return true;
}

std::vector<std::string> channel_names_of(const json& object) {
    std::vector<std::string> names;
    if (const auto list = object.find("channel_names"); list != object.end() && list->is_array()) {
        for (const json& name : *list) {
            names.push_back(name.is_string() ? name.get<std::string>() : "");
        }
    }
    return names;
}

} // namespace

std::optional<Metadata> parse_shaped(std::string_view description, const Clues& clues) {
    if (!description.starts_with('{') || description.find("\"shape\"") == std::string_view::npos) {
        return std::nullopt;
    }
    check_limits(description);
    const json object = json::parse(description, nullptr, false);
    if (object.is_discarded()) {
        clues.notice("its description is not valid JSON, and is ignored");
        return std::nullopt;
    }
    if (!object.contains("shape") || !object.at("shape").is_array()) {
        return std::nullopt;
    }
    Metadata metadata{.dimensions = array_dimensions(object),
                      .channel_names = channel_names_of(object)};
    if (!remove_page_dimensions(metadata, clues.page)) {
        clues.notice("the shape in its description is not that of its pages, and is ignored");
        return std::nullopt;
    }
    const auto unit = clues.unit(string_at(object, "unit"));
    const auto depth = object.find("spacing");
    const bool has_depth = depth != object.end() && depth->is_number();
    metadata.spacing =
        spacing_from({has_depth ? length_from(depth->get<double>(), unit) : std::nullopt,
                      length_from(clues.pixel_height, unit), length_from(clues.pixel_width, unit)});
    return metadata;
}

std::string describe_shaped(const ImageInfo& info) {
    const Shape& shape = info.shape;
    const Spacing& spacing = info.spacing;
    if (!fits_resolution_tag(spacing.y) || !fits_resolution_tag(spacing.x)) {
        refuse("its pixel size is beyond what TIFF's resolution tags hold; use another unit");
    }
    json sizes = json::array();
    std::string axes;
    for (const Dimension& dimension : {Dimension{'T', shape.t},
                                       {'Z', shape.z},
                                       {'C', shape.c / samples_per_page(info)},
                                       {'Y', shape.y},
                                       {'X', shape.x},
                                       {'S', samples_per_page(info)}}) {
        if (dimension.size > 1 || dimension.letter == 'Y' || dimension.letter == 'X') {
            sizes.push_back(dimension.size);
            axes += dimension.letter;
        }
    }
    json object{{"shape", sizes}, {"axes", axes}};
    if (spacing.z || spacing.y || spacing.x) {
        object["unit"] = to_string(spacing.unit);
    }
    if (spacing.z) {
        object["spacing"] = *spacing.z;
    }
    if (!info.channel_names.empty()) {
        object["channel_names"] = info.channel_names;
    }
    return object.dump(-1, ' ', true, json::error_handler_t::replace);
}

} // namespace climg::io
