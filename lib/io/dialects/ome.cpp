#include "io/dialects/ome.hpp"

#include "io/dialects/xml.hpp"
#include "io/unicode.hpp"

#include <algorithm>

namespace climg::io {
namespace {

using Node = pugi::xml_node;

Index count_of(const Node& node, const std::string& key, Index fallback, Index least) {
    const auto attribute = node.attribute(key.c_str());
    return attribute.empty() ? fallback : parse_count(attribute.value(), key, least);
}

/// Tells which planes are in this file. It may have been renamed, so its UUID counts first.
class Whereabouts {
public:
    Whereabouts(const Node& root, std::string_view file_name)
        : own_(root.attribute("UUID").value()), file_name_(file_name) {}

    /// The name of another file that holds some of these pixels, if there is one.
    [[nodiscard]] std::optional<std::string> other_file(const Node& pixels) const {
        for (const Node& data : children_named(pixels, "TiffData")) {
            for (const Node& uuid : children_named(data, "UUID")) {
                const std::string_view name = uuid.attribute("FileName").value();
                if (name != file_name_ && (own_.empty() || trim(uuid.child_value()) != own_)) {
                    return std::string(name.empty() ? uuid.child_value() : name);
                }
            }
        }
        return std::nullopt;
    }

private:
    std::string_view own_;
    std::string_view file_name_;
};

Node choose_pixels(const Node& root, const Clues& clues) {
    const Whereabouts whereabouts(root, clues.file_name);
    std::vector<Node> here;
    std::optional<std::string> elsewhere;
    for (const Node& pointer : children_named(root, "BinaryOnly")) {
        elsewhere = pointer.attribute("MetadataFile").value();
    }
    for (const Node& image : children_named(root, "Image")) {
        for (const Node& pixels : children_named(image, "Pixels")) {
            if (const auto other = whereabouts.other_file(pixels)) {
                elsewhere = other;
            } else {
                here.push_back(pixels);
            }
        }
    }
    if (here.empty()) {
        refuse(elsewhere ? text("it is one of an OME-TIFF set spread over several files, such as ",
                                quote(*elsewhere), "; export the set as one file")
                         : "its OME-XML describes no image");
    }
    if (here.size() > 1 && !clues.series) {
        refuse("it holds ", here.size(), " OME images; choose a series from 0 to ",
               here.size() - 1);
    }
    const Index series = clues.series.value_or(0);
    if (series < 0 || series >= std::ssize(here)) {
        refuse("it has no series ", series, "; expected 0 to ", here.size() - 1);
    }
    return here[static_cast<std::size_t>(series)];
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
                                   clues.page.format.samples, 1);
    std::vector<Dimension> dimensions;
    for (const char letter : {order[4], order[3], order[2]}) {
        const Index size = count_of(pixels, text("Size", letter), 1, 1);
        dimensions.push_back({letter, letter == 'C' ? divide_up(size, samples) : size});
    }
    return dimensions;
}

std::vector<Index> directories_of(const Node& pixels, const std::vector<Dimension>& dimensions) {
    const Index planes = count_planes(dimensions);
    std::vector<Node> runs = children_named(pixels, "TiffData");
    if (runs.empty()) {
        runs.emplace_back();
    }
    std::vector<Index> directories(static_cast<std::size_t>(planes), -1);
    for (const Node& run : runs) {
        Index plane = 0;
        for (const Dimension& dimension : dimensions) {
            const Index first = count_of(run, text("First", dimension.letter), 0, 0);
            if (first >= dimension.size) {
                refuse("its OME-XML places a plane at ", dimension.letter, " = ", first,
                       "; expected less than ", dimension.size);
            }
            plane = plane * dimension.size + first;
        }
        const Index directory = count_of(run, "IFD", 0, 0);
        const Index implied =
            count_of(run, "NumPlanes", run.attribute("IFD").empty() ? planes : 1, 0);
        const Index count = std::min(count_of(run, "PlaneCount", implied, 0), planes - plane);
        for (Index i = 0; i < count; ++i) {
            Index& slot = directories[static_cast<std::size_t>(plane + i)];
            if (slot >= 0) {
                refuse("its OME-XML places plane ", plane + i + 1, " twice");
            }
            slot = directory + i;
        }
    }
    if (const auto missing = std::count(directories.begin(), directories.end(), -1); missing > 0) {
        refuse("it is incomplete: its OME-XML has no page for ", missing, " of ", planes,
               " planes");
    }
    return directories;
}

std::optional<Length> physical_size(const Node& pixels, char letter, const Clues& clues) {
    const std::string key = text("PhysicalSize", letter);
    const auto size = parse_double(trim(pixels.attribute(key.c_str()).value()));
    if (!size) {
        return std::nullopt;
    }
    return length_from(size, clues.unit(pixels.attribute((key + "Unit").c_str()).as_string("um")));
}

std::vector<std::string> channel_names_of(const Node& pixels) {
    std::vector<std::string> names;
    bool any = false;
    for (const Node& channel : children_named(pixels, "Channel")) {
        names.push_back(valid_utf8(channel.attribute("Name").value()));
        any = any || !names.back().empty();
    }
    return any ? names : std::vector<std::string>();
}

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
    for (Index c = 0; c < info.shape.c / samples_per_page(info); ++c) {
        const Node channel = pixels.append_child("Channel");
        set(channel, "ID", text("Channel:0:", c));
        set(channel, "SamplesPerPixel", samples_per_page(info));
        if (!info.rgb && !info.channel_names.empty()) {
            set(channel, "Name", xml_characters(info.channel_names[static_cast<std::size_t>(c)]));
        }
    }
    const Node data = pixels.append_child("TiffData");
    set(data, "IFD", 0);
    set(data, "PlaneCount", page_count(info));
}

} // namespace

std::optional<Metadata> parse_ome(std::string_view description, const Clues& clues) {
    const auto mentions = [&](std::string_view word) {
        return description.find(word) != word.npos;
    };
    if (description.find('<') > description.find_first_not_of(" \t\r\n\xef\xbb\xbf") ||
        !(mentions("<OME") || mentions(":OME"))) {
        return std::nullopt;
    }
    const pugi::xml_document document = parse_xml(description);
    if (local_name(document.document_element()) != "OME") {
        return std::nullopt;
    }
    const Node pixels = choose_pixels(document.document_element(), clues);
    const std::vector<Dimension> dimensions = dimensions_of(pixels, clues);
    return Metadata{.dimensions = dimensions,
                    .directories = directories_of(pixels, dimensions),
                    .spacing = spacing_from({physical_size(pixels, 'Z', clues),
                                             physical_size(pixels, 'Y', clues),
                                             physical_size(pixels, 'X', clues)}),
                    .channel_names = channel_names_of(pixels)};
}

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
    set(root, "Creator", "libclimg");
    Node image = root.append_child("Image");
    set(image, "ID", "Image:0");
    describe_pixels(image.append_child("Pixels"), info);
    return to_text(document);
}

} // namespace climg::io
