#include "io/dialects/shaped.hpp"

#include "core/channels.hpp"
#include "io/dialects/json.hpp"
#include "io/dialects/quantities.hpp"

#include <algorithm>

namespace climg::io {
namespace {

/// The array's dimensions that are longer than 1.
std::vector<Dimension> array_dimensions(const Json& object) {
    const Json& shape = object.at("shape");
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

std::vector<std::string> channel_names_of(const Json& object) {
    std::vector<std::string> names;
    if (const auto list = object.find("channel_names"); list != object.end() && list->is_array()) {
        for (const Json& name : *list) {
            names.push_back(name.is_string() ? name.get<std::string>() : "");
        }
    }
    return names;
}

std::vector<ChannelInfo> channels_of(const Json& object) {
    std::vector<ChannelInfo> channels;
    for (const Json& entry : member(object, "channels")) {
        ChannelInfo channel{.range = range_from(number_at(entry, "low"), number_at(entry, "high")),
                            .excitation = if_positive(number_at(entry, "excitation")),
                            .emission = if_positive(number_at(entry, "emission"))};
        if (auto colours = from_hex(string_at(entry, "colours")); colours.size() == 1) {
            channel.colour = colours.front();
        } else if (colours.size() == lookup_table_size) {
            channel.lookup_table = std::move(colours);
        }
        channels.push_back(std::move(channel));
    }
    return channels;
}

Json to_json(const ChannelInfo& channel) {
    Json entry = Json::object();
    const auto add = [&](const char* key, std::optional<double> number) {
        if (number) {
            entry[key] = *number;
        }
    };
    add("excitation", channel.excitation);
    add("emission", channel.emission);
    if (channel.range) {
        add("low", channel.range->low);
        add("high", channel.range->high);
    }
    if (!channel.lookup_table.empty()) {
        entry["colours"] = to_hex(channel.lookup_table);
    } else if (channel.colour) {
        entry["colours"] = to_hex({*channel.colour});
    }
    return entry;
}

} // namespace

Images parse_shaped(std::string_view description, const Clues& clues) {
    if (!description.starts_with('{') || description.find("\"shape\"") == std::string_view::npos) {
        return {};
    }
    const Json object = parse_json(description);
    if (object.is_discarded()) {
        clues.notice("its description is not valid JSON, and is ignored");
        return {};
    }
    if (!object.contains("shape") || !object.at("shape").is_array()) {
        return {};
    }
    Metadata metadata{.dimensions = array_dimensions(object),
                      .frame_interval = if_positive(number_at(object, "frame_interval")),
                      .channel_names = channel_names_of(object),
                      .channels = channels_of(object)};
    if (!remove_page_dimensions(metadata, clues.page())) {
        clues.notice("the shape in its description is not that of its pages, and is ignored");
        return {};
    }
    const auto unit = clues.unit(string_at(object, "unit"));
    const auto depth = object.find("spacing");
    const bool has_depth = depth != object.end() && depth->is_number();
    metadata.spacing =
        spacing_from({has_depth ? length_from(depth->get<double>(), unit) : std::nullopt,
                      length_from(clues.pixel_height, unit), length_from(clues.pixel_width, unit)});
    return {metadata};
}

std::string describe_shaped(const ImageInfo& info) {
    const Shape& shape = info.shape;
    const Spacing& spacing = info.spacing;
    if (!fits_resolution_tag(spacing.y) || !fits_resolution_tag(spacing.x)) {
        refuse("its pixel size is beyond what TIFF's resolution tags hold; use another unit");
    }
    Json sizes = Json::array();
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
    Json object{{"shape", sizes}, {"axes", axes}};
    if (spacing.z || spacing.y || spacing.x) {
        object["unit"] = to_string(spacing.unit);
    }
    if (spacing.z) {
        object["spacing"] = *spacing.z;
    }
    if (!info.channel_names.empty()) {
        object["channel_names"] = info.channel_names;
    }
    if (info.frame_interval) {
        object["frame_interval"] = *info.frame_interval;
    }
    for (const ChannelInfo& channel : info.channels) {
        object["channels"].push_back(to_json(channel));
    }
    return object.dump(-1, ' ', true, Json::error_handler_t::replace);
}

} // namespace climg::io
