#include "io/dialects/ome_image.hpp"

#include "core/channels.hpp"
#include "io/dialects/quantities.hpp"
#include "io/unicode.hpp"

#include <algorithm>
#include <cmath>

namespace climg::io {
namespace {

using Node = pugi::xml_node;

/// An attribute, in the unit that the attribute beside it names.
template <class T>
std::optional<T> quantity(const Node& node, const std::string& key, const char* usual_unit,
                          std::optional<T> (*convert)(double, std::string_view),
                          const Clues& clues) {
    const auto value = parse_double(trim(node.attribute(key.c_str()).value()));
    const std::string_view unit =
        trim(node.attribute((key + "Unit").c_str()).as_string(usual_unit));
    const std::optional<T> result = value ? convert(*value, unit) : std::nullopt;
    if (value && !result) {
        clues.notice(text("its unit ", quote(unit), " is unknown, so ", key, " is ignored"));
    }
    return result;
}

std::vector<Dimension> dimensions_of(const Node& pixels, const Clues& clues) {
    const std::string_view order = pixels.attribute("DimensionOrder").value();
    constexpr std::string_view usual = "XYCZT";
    if (!order.starts_with("XY") ||
        !std::is_permutation(order.begin(), order.end(), usual.begin(), usual.end())) {
        refuse("its OME-XML has DimensionOrder ", quote(order), "; expected one such as XYCZT");
    }
    const auto channels = children_named(pixels, "Channel");
    const Index samples = count_of(channels.empty() ? Node() : channels.front(), "SamplesPerPixel",
                                   clues.page().format.samples, 1);
    std::vector<Dimension> dimensions;
    for (const char letter : {order[4], order[3], order[2]}) {
        const Index size = count_of(pixels, text("Size", letter), 1, 1);
        dimensions.push_back({letter, letter == 'C' ? divide_up(size, samples) : size});
    }
    return dimensions;
}

Spacing spacing_of(const Node& pixels, const Clues& clues) {
    const auto size = [&](char letter) {
        auto length = quantity(pixels, text("PhysicalSize", letter), "um", length_in, clues);
        // A stack that was scanned downwards has a negative step.
        return length ? std::optional(Length{std::abs(length->value), length->unit}) : std::nullopt;
    };
    return spacing_from({size('Z'), size('Y'), size('X')});
}

/// Many programs give only the time of each plane.
std::optional<double> interval_of(const Node& pixels, const Clues& clues) {
    if (const auto stated =
            if_positive(quantity(pixels, "TimeIncrement", "s", seconds_in, clues))) {
        return stated;
    }
    std::map<Index, double> times;
    for (const Node& plane : children_named(pixels, "Plane")) {
        const auto seconds = quantity(plane, "DeltaT", "s", seconds_in, clues);
        if (seconds && plane.attribute("TheC").as_int() == 0 &&
            plane.attribute("TheZ").as_int() == 0) {
            times.emplace(plane.attribute("TheT").as_int(), *seconds);
        }
    }
    return mean_interval(times);
}

void read_display(const Node& map, ChannelInfo& channel) {
    const auto entry = [&](const char* key) {
        const auto matches = [&](const Node& node) {
            return std::string_view(node.attribute("K").value()) == key;
        };
        return trim(map.find_node(matches).child_value());
    };
    channel.range = range_from(parse_double(entry("Low")), parse_double(entry("High")));
    if (auto table = from_hex(entry("LookupTable")); table.size() == lookup_table_size) {
        set_lookup_table(channel, std::move(table));
    }
}

ChannelInfo channel_of(const Node& node, const DisplayMaps& maps, const Clues& clues) {
    const auto wavelength = [&](const char* key) {
        const auto length = quantity(node, key, "nm", length_in, clues);
        return length && length->unit != Unit::pixel ? if_positive(length->in(Unit::nm))
                                                     : std::nullopt;
    };
    ChannelInfo channel{.excitation = wavelength("ExcitationWavelength"),
                        .emission = wavelength("EmissionWavelength")};
    // Red, green, blue and alpha, as one integer with or without a sign.
    if (const auto colour = node.attribute("Color"); !colour.empty()) {
        channel.colour = colour_from(static_cast<std::uint64_t>(colour.as_llong()) >> 8U);
    }
    for (const Node& link : children_named(node, "AnnotationRef")) {
        if (const auto map = maps.find(link.attribute("ID").value()); map != maps.end()) {
            read_display(map->second, channel);
        }
    }
    return channel;
}

} // namespace

Index count_of(const Node& node, const std::string& key, Index fallback, Index least) {
    const auto attribute = node.attribute(key.c_str());
    return attribute.empty() ? fallback : parse_count(attribute.value(), key, least);
}

Metadata read_ome_image(const Node& pixels, const DisplayMaps& maps, const Clues& clues) {
    Metadata image{.name = valid_utf8(pixels.parent().attribute("Name").value()),
                   .dimensions = dimensions_of(pixels, clues),
                   .spacing = spacing_of(pixels, clues),
                   .frame_interval = interval_of(pixels, clues)};
    for (const Node& channel : children_named(pixels, "Channel")) {
        image.channel_names.push_back(valid_utf8(channel.attribute("Name").value()));
        image.channels.push_back(channel_of(channel, maps, clues));
    }
    return image;
}

} // namespace climg::io
