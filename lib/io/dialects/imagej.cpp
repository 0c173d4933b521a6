#include "io/dialects/imagej.hpp"

#include "core/units.hpp"
#include "io/dialects/quantities.hpp"
#include "io/tiff/limits.hpp"
#include "io/unicode.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace climg::io {
namespace {

/// Resolves Java's escapes, in which ImageJ writes the micro sign.
std::string unescape(std::string_view word) {
    std::string result;
    while (!word.empty()) {
        unsigned code = 0;
        if (word.size() >= 6 && word.starts_with("\\u") &&
            std::from_chars(word.data() + 2, word.data() + 6, code, 16).ptr == word.data() + 6) {
            result += utf16_to_utf8(std::u16string(1, static_cast<char16_t>(code))).value_or("?");
            word.remove_prefix(6);
        } else {
            result += word.front();
            word.remove_prefix(1);
        }
    }
    return result;
}

void read_spacing(std::string_view description, const Clues& clues, Metadata& image) {
    const auto unit = clues.unit(unescape(value_of(description, "unit")));
    const auto unit_of = [&](std::string_view key) {
        const std::string_view own = value_of(description, key);
        return own.empty() ? unit : clues.unit(unescape(own));
    };
    // Bio-Formats and Micro-Manager name microns, but give the resolution per centimetre.
    const auto across = [&](std::optional<double> size, std::optional<Unit> named) {
        if (size && named && named != Unit::pixel && clues.resolution_unit == Unit::cm &&
            *size < coarsest_optical_pixel.value) {
            size = Length{*size, Unit::cm}.in(*named);
        }
        return length_from(size, named);
    };
    auto depth = parse_double(value_of(description, "spacing"));
    if (depth) {
        depth = std::abs(*depth); // A stack that was scanned downwards.
    }
    const auto z_unit = unit_of("zunit");
    image.spacing =
        spacing_from({length_from(depth, z_unit), across(clues.pixel_height, unit_of("yunit")),
                      across(clues.pixel_width, unit)});
    if (const auto original = parse_unit(value_of(description, "measured_in"))) {
        image.spacing = in_unit(image.spacing, *original);
    }
    // ImageJ leaves out a step of 1, but we leave out one that is unknown.
    if (!depth && z_unit && z_unit != Unit::pixel && clues.software != our_software &&
        count_planes(image.dimensions) > 1) {
        image.assumed_step = Length{1, *z_unit};
    }
}

Spacing scifio_spacing(std::string_view description, const Clues& clues) {
    const auto axes = split(value_of(description, "axes"), ',');
    const auto scales = split(value_of(description, "scales"), ',');
    const auto units = split(value_of(description, "units"), ',');
    Zyx<std::optional<Length>> lengths;
    for (std::size_t i = 0; i < std::min({axes.size(), scales.size(), units.size()}); ++i) {
        if (const std::size_t axis = std::string_view("ZYX").find(axes[i]);
            axes[i].size() == 1 && axis != std::string_view::npos) {
            lengths.at(axis) = length_from(parse_double(scales[i]), clues.unit(unescape(units[i])));
        }
    }
    return spacing_from(lengths);
}

/// The letters of the dimensions, fastest first.
std::string page_order(std::string_view description) {
    std::string order;
    for (const std::string_view axis : split(value_of(description, "axes"), ',')) {
        order += axis == "Channel" ? "c" : axis == "Z" ? "z" : axis == "Time" ? "t" : "";
    }
    return order + lowercase(value_of(description, "order")) + "czt";
}

std::vector<Dimension> imagej_dimensions(std::string_view description, const Clues& clues) {
    const auto count = [&](std::string_view key, Index fallback) {
        const std::string_view word = value_of(description, key);
        return word.empty() ? fallback : parse_count(word, key);
    };
    const Dimension frames{'T', count("frames", 1)};
    const Dimension slices{'Z', count("slices", 1)};
    Dimension channels{'C', count("channels", 1)};
    if (channels.size == clues.page().format.samples &&
        count_planes({frames, slices}) ==
            std::max<Index>(std::ssize(clues.run), count("images", 1) / channels.size)) {
        channels.size = 1; // They are the samples of each page.
    }
    std::vector<Dimension> dimensions{frames, slices, channels};
    const std::string order = page_order(description);
    std::sort(dimensions.begin(), dimensions.end(), [&](Dimension a, Dimension b) {
        return order.find(lowercase(text(a.letter))) > order.find(lowercase(text(b.letter)));
    });
    const Index images = count("images", 1);
    const Index planes = count_planes(dimensions);
    if (images > planes && images != planes * clues.page().format.samples) {
        return {{'Q', images}};
    }
    return dimensions;
}

std::optional<double> read_interval(std::string_view description, const Clues& clues) {
    const auto interval = if_positive(parse_double(value_of(description, "finterval")));
    const std::string unit = unescape(value_of(description, "tunit"));
    const auto seconds = seconds_in(interval.value_or(0), unit.empty() ? "s" : unit);
    if (interval && !seconds) {
        clues.notice(
            text("its unit ", quote(unit), " is unknown, so the frame interval is ignored"));
    }
    return if_positive(seconds);
}

/// Whether the calibration is the one by which ImageJ stores signed pixels. `cf` is its function,
/// in which 0 is a straight line.
bool is_lifted(std::string_view description, const Clues& clues) {
    const auto number = [&](std::string_view key) {
        return parse_double(value_of(description, key));
    };
    const PixelType type = clues.page().format.type();
    const bool shifts = number("cf") == 0.0 && number("c1") == 1.0;
    if (shifts && number("c0") == -imagej_lift(PixelType::int16) &&
        clues.page().format.bits == 16) {
        return type == PixelType::uint16;
    }
    if (number("cf") && !(shifts && number("c0") == 0.0)) {
        clues.notice(text("its values are read as stored, without ImageJ's calibration to ",
                          quote(unescape(value_of(description, "vunit")))));
    }
    return false;
}

void read_channels(std::string_view description, const Clues& clues, Metadata& image) {
    const PageFormat& format = clues.page().format;
    const std::string_view count = value_of(description, "channels");
    const Index channels = count.empty() ? 1 : parse_count(count, "channels");
    if (channels > max_described_channels) {
        return;
    }
    image.channels.resize(static_cast<std::size_t>(channels));
    // ImageJ's RGB has 8 bits. It saves some composites of three deeper channels as if they were
    // RGB.
    if (channels == 3 && format.samples == 3 && format.bits > 8) {
        image.may_be_rgb = false;
        image.channels = {{.colour = Colour{255, 0, 0}},
                          {.colour = Colour{0, 255, 0}},
                          {.colour = Colour{0, 0, 255}}};
    }
    const auto level = [&](std::string_view key) {
        const auto stored = parse_double(value_of(description, key));
        return stored ? std::optional(*stored -
                                      imagej_lift(image.lifted ? PixelType::int16 : format.type()))
                      : std::nullopt;
    };
    if (channels == 1) {
        image.channels.front().range = range_from(level("min"), level("max"));
    }
    for (const auto& [key, wavelength] : wavelength_keys) {
        const auto words = split(value_of(description, key), ',');
        for (std::size_t c = 0; words.size() == image.channels.size() && c < words.size(); ++c) {
            image.channels[c].*wavelength = if_positive(parse_double(words[c]));
        }
    }
}

} // namespace

Images parse_imagej(std::string_view description, const Clues& clues) {
    const bool scifio = description.starts_with("SCIFIO=");
    if (!scifio && !description.starts_with("ImageJ=")) {
        return {};
    }
    Metadata image{.dimensions = imagej_dimensions(description, clues),
                   .frame_interval = read_interval(description, clues),
                   .lifted = is_lifted(description, clues)};
    if (scifio && !value_of(description, "scales").empty()) {
        image.spacing = scifio_spacing(description, clues);
    } else {
        read_spacing(description, clues, image);
    }
    read_channels(description, clues, image);
    return {image};
}

} // namespace climg::io
