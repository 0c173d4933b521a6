#include "io/dialects/lsm.hpp"

#include "io/tiff/limits.hpp"
#include "io/unicode.hpp"

#include <algorithm>

namespace climg::io {
namespace {

/// Offsets within the record. Sizes are 32-bit integers, and metres and seconds are doubles.
enum Field : std::uint64_t {
    record_size = 4,
    size_y = 12,
    size_z = 16,
    size_time = 24,
    voxel_x = 40,
    voxel_y = 48,
    voxel_z = 56,
    channels_offset = 108,
    interval = 112,
    times_offset = 132,
    stage_positions = 264,
    mosaic_tiles = 268,
};

/// The block gives its size, how many colours and names it has, and where in it those begin.
void read_channels(const Bytes& bytes, std::uint64_t block, std::uint64_t count, Metadata& image) {
    const auto word = [&](std::uint64_t i) { return bytes.number(block + 4 * i, 4); };
    for (std::uint64_t i = 0; word(1) >= count && i < count; ++i) {
        const auto part = [&](std::uint64_t which) {
            return static_cast<std::uint8_t>(bytes.number(block + word(3) + 4 * i + which, 1));
        };
        image.channels.push_back({.colour = Colour{part(0), part(1), part(2)}});
    }
    // A name follows its length, which counts a terminator.
    constexpr std::uint64_t longest_name = 1000;
    for (std::uint64_t i = 0, at = word(4); word(2) >= count && i < count && at + 4 <= word(0);
         ++i) {
        const std::uint64_t length = bytes.number(block + at, 4);
        if (length > longest_name || at + 4 + length > word(0)) {
            return;
        }
        const std::string name = bytes.fetch(block + at + 4, length);
        image.channel_names.push_back(valid_utf8(name.substr(0, name.find('\0'))));
        at += 4 + length;
    }
}

/// The block gives its size, how many times it has, and then those.
std::optional<double> measured_interval(const Bytes& bytes, std::uint64_t block, Index frames) {
    const std::uint64_t count = block != 0 ? bytes.number(block + 4, 4) : 0;
    return std::cmp_equal(count, frames)
               ? mean_interval(
                     {{0, bytes.real(block + 8)}, {frames - 1, bytes.real(block + 8 * count)}})
               : std::nullopt;
}

} // namespace

Images parse_lsm(const Bytes& bytes, std::uint64_t offset, const Clues& clues) {
    const auto word = [&](Field field) {
        const bool exists = field + 4 <= bytes.number(offset + record_size, 4);
        return exists ? bytes.number(offset + field, 4) : 0;
    };
    const auto size = [&](Field field) {
        return parse_count(text(std::max<std::uint64_t>(word(field), 1)), "a size");
    };
    const auto voxel = [&](Field field) {
        return Length{tidy(bytes.real(offset + field) * 1e6), Unit::um};
    };
    if (bytes.number(offset, 2) != 0x494c) {
        return {};
    }
    const PageFormat& format = clues.page().format;
    Metadata image{.may_be_rgb = false};
    if (word(channels_offset) != 0 && format.samples <= max_described_channels) {
        read_channels(bytes, word(channels_offset), format.samples, image);
    }
    if (size(size_y) != format.height) {
        clues.notice(
            "it is a line scan, so its rows are times or depths, and its pages are unlabelled");
        image.spacing = spacing_from({std::nullopt, std::nullopt, voxel(voxel_x)});
        return {image};
    }
    const Index slices = size(size_z);
    const Index frames = size(size_time);
    image.dimensions = {{'T', frames}, {'Z', slices}};
    image.spacing = spacing_from({voxel(voxel_z), voxel(voxel_y), voxel(voxel_x)});
    image.frame_interval = if_positive(bytes.real(offset + interval));
    if (!image.frame_interval) {
        image.frame_interval = measured_interval(bytes, word(times_offset), frames);
    }

    const Index planes = count_planes(image.dimensions);
    const Index places = count_planes({{'Q', size(stage_positions)}, {'Q', size(mosaic_tiles)}});
    if (places == 1) {
        return {image};
    }
    Images images;
    for (Index i = 0; i < std::min<Index>(places * planes, std::ssize(clues.run)); ++i) {
        if (i % planes == 0) {
            add_image(images, image).name = text("position ", i / planes);
        }
        images.back().placements.push_back({.first = {.t = i % planes / slices, .z = i % slices},
                                            .page = clues.run[static_cast<std::size_t>(i)]});
    }
    return images;
}

} // namespace climg::io
