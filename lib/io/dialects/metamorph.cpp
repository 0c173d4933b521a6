#include "io/dialects/metamorph.hpp"

#include "io/dialects/xml.hpp"

#include <algorithm>
#include <cmath>

namespace climg::io {
namespace {

/// UIC1 is a list of pairs: one of these, and its value or the offset of its value.
enum Setting { is_calibrated = 3, pixel_width = 4, pixel_height = 5, unit_name = 6 };

constexpr std::uint64_t most_settings = 4096;
constexpr std::uint64_t longest_unit = 64;

/// An entry of UIC2 is six 32-bit words: the distance to the next plane as a ratio, then the day
/// and millisecond of its making, and of its last change.
constexpr std::uint64_t plane_entry_bytes = 24;

} // namespace

Metadata parse_stk(const Bytes& bytes, const std::optional<Tag>& settings,
                   const std::optional<Tag>& planes, const Clues& clues) {
    bool calibrated = false;
    std::optional<double> depth;
    std::optional<double> height;
    std::optional<double> width;
    std::string unit_word;
    for (std::uint64_t i = 0; settings && i < std::min(settings->count, most_settings); ++i) {
        const std::uint64_t value = bytes.number(settings->offset + 8 * i + 4, 4);
        switch (bytes.number(settings->offset + 8 * i, 4)) {
        case is_calibrated: calibrated = value != 0; break;
        case pixel_width: width = bytes.ratio(value); break;
        case pixel_height: height = bytes.ratio(value); break;
        case unit_name:
            unit_word = bytes.fetch(value + 4, std::min(bytes.number(value, 4), longest_unit));
            // What follows the terminator is left over from a longer name.
            unit_word.resize(std::min(unit_word.size(), unit_word.find('\0')));
            break;
        default: break;
        }
    }

    Metadata metadata{.has_one_page = true};
    if (planes && planes->count > 1) {
        const std::uint64_t first = planes->offset;
        const auto step = static_cast<std::int32_t>(bytes.number(first, 4));
        const auto divisor = static_cast<double>(bytes.number(first + 4, 4));
        const bool time_passes =
            bytes.number(first + 8, 8) != bytes.number(first + plane_entry_bytes + 8, 8);
        metadata.dimensions = {{step != 0     ? 'Z'
                                : time_passes ? 'T'
                                              : 'Q',
                                parse_count(text(planes->count), "the number of planes")}};
        if (divisor > 0) {
            depth = std::abs(static_cast<double>(step)) / divisor;
        }
    }
    const auto unit = calibrated ? clues.unit(unit_word) : std::nullopt;
    metadata.spacing = spacing_from(
        {length_from(depth, unit), length_from(height, unit), length_from(width, unit)});
    return metadata;
}

Images parse_metaseries(std::string_view description, const Clues& clues) {
    if (!description.starts_with("<MetaData>")) {
        return {};
    }
    const pugi::xml_document document = parse_xml(description);
    const auto property = [&](const char* id) -> std::string_view {
        const auto matches = [&](const pugi::xml_node& node) {
            return std::string_view(node.attribute("id").value()) == id;
        };
        return document.find_node(matches).attribute("value").value();
    };
    if (property("spatial-calibration-state") != "on") {
        return Images(1);
    }
    const auto unit = clues.unit(property("spatial-calibration-units"));
    return {Metadata{
        .spacing = spacing_from(
            {std::nullopt, length_from(parse_double(property("spatial-calibration-y")), unit),
             length_from(parse_double(property("spatial-calibration-x")), unit)})}};
}

} // namespace climg::io
