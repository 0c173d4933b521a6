#include "io/dialects/imagej.hpp"

#include "io/tiff/limits.hpp"
#include "io/unicode.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace climg::io {
namespace {

constexpr std::uint32_t blocks_magic = 0x494a494a; // "IJIJ"
constexpr std::uint32_t labels_type = 0x6c61626c;  // "labl"

/// The value on the line `key=value`, or nothing.
std::string_view value_of(std::string_view description, std::string_view key) {
    const std::size_t line = description.find(text('\n', key, '='));
    if (line == std::string_view::npos) {
        return {};
    }
    const std::string_view rest = description.substr(line + key.size() + 2);
    constexpr std::size_t longest = 1000;
    return trim(rest.substr(0, std::min(rest.find('\n'), longest)));
}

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

Spacing imagej_spacing(std::string_view description, const Clues& clues) {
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
    return spacing_from({length_from(depth, unit_of("zunit")),
                         across(clues.pixel_height, unit_of("yunit")),
                         across(clues.pixel_width, unit)});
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
    if (channels.size == clues.page.format.samples &&
        count_planes({frames, slices}) ==
            std::max(clues.pages, count("images", 1) / channels.size)) {
        channels.size = 1; // They are the samples of each page.
    }
    std::vector<Dimension> dimensions{frames, slices, channels};
    const std::string order = page_order(description);
    std::sort(dimensions.begin(), dimensions.end(), [&](Dimension a, Dimension b) {
        return order.find(lowercase(text(a.letter))) > order.find(lowercase(text(b.letter)));
    });
    const Index images = count("images", 1);
    const Index planes = count_planes(dimensions);
    if (images > planes && images != planes * clues.page.format.samples) {
        return {{'Q', images}};
    }
    return dimensions;
}

template <class Word> void append(std::string& bytes, const Word& word) {
    bytes.append(reinterpret_cast<const char*>(&word), sizeof word);
}

} // namespace

std::optional<Metadata> parse_imagej(std::string_view description, const Clues& clues) {
    const bool scifio = description.starts_with("SCIFIO=");
    if (!scifio && !description.starts_with("ImageJ=")) {
        return std::nullopt;
    }
    return Metadata{.dimensions = imagej_dimensions(description, clues),
                    .spacing = scifio && !value_of(description, "scales").empty()
                                   ? scifio_spacing(description, clues)
                                   : imagej_spacing(description, clues)};
}

// The first block is a table of the types and numbers of the blocks that follow.
std::vector<std::string> parse_imagej_labels(const Bytes& bytes, const Tag& sizes,
                                             const Tag& blocks,
                                             const std::vector<Dimension>& dimensions) {
    const auto size_of_block = [&](std::uint64_t i) {
        return bytes.number(sizes.offset + 4 * i, 4);
    };
    if (sizes.count < 2 || sizes.count > max_metadata_items || blocks.count > max_metadata_bytes ||
        bytes.number(blocks.offset, 4) != blocks_magic) {
        return {};
    }
    std::uint64_t first = 1;
    std::uint64_t entry = 4;
    const std::uint64_t table_end = std::min<std::uint64_t>(size_of_block(0), 1024);
    for (; entry + 8 <= table_end && bytes.number(blocks.offset + entry, 4) != labels_type;
         entry += 8) {
        first += bytes.number(blocks.offset + entry + 4, 4);
    }
    const auto planes = static_cast<std::uint64_t>(count_planes(dimensions));
    if (entry + 8 > table_end || bytes.number(blocks.offset + entry + 4, 4) != planes ||
        first + planes > sizes.count) {
        return {};
    }
    const bool interleaved = !dimensions.empty() && dimensions.back().letter == 'C';
    const auto channels = static_cast<std::size_t>(interleaved ? dimensions.back().size : 1);
    std::vector<std::string> names;
    for (std::uint64_t i = 0, at = 0; i < first + planes; ++i) {
        const std::uint64_t size = size_of_block(i);
        if (size > blocks.count - at) {
            return {};
        }
        if (i >= first) {
            const auto label = utf16_to_utf8(bytes.fetch(blocks.offset + at, size), bytes.order);
            if (label && names.size() < channels) {
                names.push_back(*label);
            }
            // Further lines hold a slice's own header, such as DICOM's.
            if (!label || label->find('\n') != std::string::npos ||
                *label != names[(i - first) % channels]) {
                return {};
            }
        }
        at += size;
    }
    const auto blank = [](const std::string& name) { return name.empty(); };
    return std::all_of(names.begin(), names.end(), blank) ? std::vector<std::string>() : names;
}

bool imagej_can_hold(const ImageInfo& info) {
    using enum PixelType;
    const auto& names = info.channel_names;
    const auto one_line = [](const std::string& name) { return name.find('\n') == name.npos; };
    const bool pixels_fit = info.rgb ? info.type == uint8 && info.shape.c == 3 && names.empty()
                                     : info.type == uint8 || info.type == uint16 ||
                                           info.type == int16 || info.type == float32;
    return pixels_fit && std::all_of(names.begin(), names.end(), one_line) &&
           fits_resolution_tag(info.spacing.y) && fits_resolution_tag(info.spacing.x);
}

std::string describe_imagej(const ImageInfo& info) {
    const Index channels = info.shape.c / samples_per_page(info);
    std::string lines = text("ImageJ=1.11a\nimages=", page_count(info), '\n');
    const auto add = [&](bool wanted, std::string_view key, const auto& value) {
        lines += wanted ? text(key, '=', value, '\n') : "";
    };
    const Spacing& spacing = info.spacing;
    add(channels > 1, "channels", channels);
    add(info.shape.z > 1, "slices", info.shape.z);
    add(info.shape.t > 1, "frames", info.shape.t);
    add(page_count(info) > 1, "hyperstack", "true");
    // ImageJ can overlay seven channels at most.
    add(channels > 1, "mode", channels <= 7 ? "composite" : "grayscale");
    add(is_known(spacing), "unit", spacing.unit);
    add(spacing.z.has_value(), "spacing", spacing.z.value_or(0));
    return lines;
}

std::vector<std::string> imagej_blocks(const ImageInfo& info) {
    if (info.channel_names.empty()) {
        return {};
    }
    const auto pages = static_cast<std::uint32_t>(page_count(info));
    std::vector<std::string> blocks(pages + 1);
    for (const std::uint32_t word : {blocks_magic, labels_type, pages}) {
        append(blocks.front(), word);
    }
    for (std::size_t page = 0; page < pages; ++page) {
        const std::string& name = info.channel_names[page % info.channel_names.size()];
        for (const char16_t unit : utf8_to_utf16(name)) {
            append(blocks[page + 1], unit);
        }
    }
    return blocks;
}

} // namespace climg::io
