#include "io/dialects/imagej.hpp"

#include <algorithm>

namespace climg::io {

Spacing imagej_spacing(const Spacing& spacing) {
    return in_unit(spacing, Unit::um);
}

bool imagej_can_hold(const ImageInfo& info) {
    using enum PixelType;
    const auto& names = info.channel_names;
    const auto one_line = [](const std::string& name) { return name.find('\n') == name.npos; };
    const bool pixels_fit = info.rgb ? info.type == uint8 && info.shape.c == 3 && names.empty()
                                     : info.type == uint8 || info.type == uint16 ||
                                           info.type == int16 || info.type == float32;
    const Spacing spacing = imagej_spacing(info.spacing);
    return pixels_fit && std::all_of(names.begin(), names.end(), one_line) &&
           fits_resolution_tag(spacing.y) && fits_resolution_tag(spacing.x);
}

std::string describe_imagej(const ImageInfo& info) {
    const Index channels = info.shape.c / samples_per_page(info);
    std::string lines = text("ImageJ=1.11a\nimages=", page_count(info), '\n');
    const auto add = [&](bool wanted, std::string_view key, const auto& value) {
        lines += wanted ? text(key, '=', value, '\n') : "";
    };
    const Spacing spacing = imagej_spacing(info.spacing);
    add(channels > 1, "channels", channels);
    add(info.shape.z > 1, "slices", info.shape.z);
    add(info.shape.t > 1, "frames", info.shape.t);
    add(page_count(info) > 1, "hyperstack", "true");
    // ImageJ can overlay seven channels at most.
    add(channels > 1, "mode", channels <= 7 ? "composite" : "grayscale");
    add(is_known(spacing), "unit", spacing.unit);
    add(spacing.z.has_value(), "spacing", spacing.z.value_or(0));
    add(is_known(spacing) && spacing.unit != info.spacing.unit, "measured_in", info.spacing.unit);
    add(info.frame_interval.has_value(), "finterval", info.frame_interval.value_or(0));
    if (const auto range = info.channels.size() == 1 ? info.channels.front().range : std::nullopt) {
        add(true, "min", range->low + imagej_lift(info.type));
        add(true, "max", range->high + imagej_lift(info.type));
    }
    for (const auto& [key, wavelength] : wavelength_keys) {
        std::vector<std::string> words;
        for (const ChannelInfo& channel : info.channels) {
            words.push_back(channel.*wavelength ? text(*(channel.*wavelength)) : "");
        }
        add(!join(words, "").empty(), key, join(words, ","));
    }
    return lines;
}

} // namespace climg::io
