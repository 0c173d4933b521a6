#include "core/channels.hpp"
#include "io/dialects/ome.hpp"
#include "io/dialects/quantities.hpp"
#include "io/dialects/xml.hpp"
#include "io/unicode.hpp"

namespace climg::io {
namespace {

using Node = pugi::xml_node;

std::string ome_unit(Unit unit) {
    switch (unit) {
    case Unit::angstrom: return "\u00c5";
    case Unit::um: return "\u00b5m";
    case Unit::inch: return "in";
    default: return to_string(unit);
    }
}

/// XML 1.0 has no way to write most control characters, not even escaped.
std::string xml_characters(std::string_view words) {
    std::string result;
    for (const char byte : valid_utf8(words)) {
        const bool forbidden =
            static_cast<unsigned char>(byte) < ' ' && byte != '\t' && byte != '\n' && byte != '\r';
        result += forbidden ? "\ufffd" : std::string(1, byte);
    }
    return replace_all(replace_all(result, "\ufffe", "\ufffd"), "\uffff", "\ufffd");
}

void set(Node node, const std::string& key, const auto& value) {
    node.append_attribute(key.c_str()).set_value(text(value).c_str());
}

/// Adds a map to the root's annotations, and has the channel refer to it.
void describe_display(Node channel, const ChannelInfo& info, Index number) {
    constexpr const char* list = "StructuredAnnotations";
    Node root = channel.root().child("OME");
    Node map = (root.child(list).empty() ? root.append_child(list) : root.child(list))
                   .append_child("MapAnnotation");
    for (const Node& node : {map, channel.append_child("AnnotationRef")}) {
        set(node, "ID", text("Annotation:", number));
    }
    set(map, "Namespace", ome_display_namespace);
    const auto add = [entries = map.append_child("Value")](const char* key, const auto& value) {
        const Node entry = Node(entries).append_child("M");
        set(entry, "K", key);
        entry.text().set(text(value).c_str());
    };
    if (info.range) {
        add("Low", info.range->low);
        add("High", info.range->high);
    }
    if (!info.lookup_table.empty()) {
        add("LookupTable", to_hex(info.lookup_table));
    }
}

void describe_channel(Node channel, const ChannelInfo& info, Index number) {
    if (const std::vector<Colour> table = lookup_table_of(info); !table.empty()) {
        const auto [red, green, blue] = table.back();
        const std::uint32_t rgba = ((red * 256U + green) * 256U + blue) * 256U + 255U;
        set(channel, "Color", static_cast<std::int32_t>(rgba));
    }
    for (const auto& [key, wavelength] : {std::pair{"ExcitationWavelength", info.excitation},
                                          {"EmissionWavelength", info.emission}}) {
        if (wavelength) {
            set(channel, key, *wavelength);
            set(channel, text(key, "Unit"), "nm");
        }
    }
    if (info.range || !info.lookup_table.empty()) {
        describe_display(channel, info, number);
    }
}

void describe_pixels(Node pixels, const ImageInfo& info) {
    set(pixels, "ID", "Pixels:0");
    set(pixels, "DimensionOrder", "XYCZT");
    set(pixels, "Type",
        info.type == PixelType::float32   ? "float"
        : info.type == PixelType::float64 ? "double"
                                          : to_string(info.type));
    set(pixels, "BigEndian", std::endian::native == std::endian::big ? "true" : "false");
    set(pixels, "Interleaved", info.rgb ? "true" : "false");
    for (std::size_t i = 0; i < all_axes.size(); ++i) {
        set(pixels, text("Size", "TCZYX"[i]), info.shape[all_axes[i]]);
    }
    for (std::size_t i = 0; i < spatial_axes.size(); ++i) {
        if (const auto size = per_axis(info.spacing)[i]) {
            set(pixels, text("PhysicalSize", "ZYX"[i]), *size);
            set(pixels, text("PhysicalSize", "ZYX"[i], "Unit"), ome_unit(info.spacing.unit));
        }
    }
    if (info.frame_interval) {
        set(pixels, "TimeIncrement", *info.frame_interval);
        set(pixels, "TimeIncrementUnit", "s");
    }
    for (Index c = 0; c < info.shape.c / samples_per_page(info); ++c) {
        const Node channel = pixels.append_child("Channel");
        set(channel, "ID", text("Channel:0:", c));
        set(channel, "SamplesPerPixel", samples_per_page(info));
        if (!info.rgb && !info.channel_names.empty()) {
            set(channel, "Name", xml_characters(info.channel_names[static_cast<std::size_t>(c)]));
        }
        if (!info.channels.empty()) {
            describe_channel(channel, info.channels[static_cast<std::size_t>(c)], c);
        }
    }
    const Node data = pixels.append_child("TiffData");
    set(data, "IFD", 0);
    set(data, "PlaneCount", page_count(info));
}

} // namespace

bool ome_can_hold(const ImageInfo& info) {
    return info.type != PixelType::uint64 && info.type != PixelType::int64;
}

std::string describe_ome(const ImageInfo& info) {
    constexpr std::string_view schema = "http://www.openmicroscopy.org/Schemas/OME/2016-06";
    pugi::xml_document document;
    const Node declaration = document.append_child(pugi::node_declaration);
    set(declaration, "version", "1.0");
    set(declaration, "encoding", "UTF-8");
    Node root = document.append_child("OME");
    set(root, "xmlns", schema);
    set(root, "xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance");
    set(root, "xsi:schemaLocation", text(schema, ' ', schema, "/ome.xsd"));
    set(root, "Creator", our_software);
    Node image = root.append_child("Image");
    set(image, "ID", "Image:0");
    describe_pixels(image.append_child("Pixels"), info);
    return to_text(document);
}

} // namespace climg::io
