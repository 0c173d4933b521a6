#include "io/writing/directory_writer.hpp"

#include "core/channels.hpp"
#include "io/dialects/imagej.hpp"
#include "io/dialects/imagej_blocks.hpp"
#include "io/dialects/ome.hpp"
#include "io/dialects/shaped.hpp"

#include <cmath>
#include <limits>
#include <map>
#include <numeric>

#include <tiff.h>

namespace climg::io {
namespace {

constexpr std::uint64_t largest_offset = 0xffffffff;

/// Appends an unsigned integer of `size` bytes in this machine's byte order.
void append(std::string& bytes, std::uint64_t value, std::size_t size) {
    for (std::size_t i = 0; i < size; ++i) {
        const std::size_t byte = std::endian::native == std::endian::little ? i : size - 1 - i;
        bytes += static_cast<char>(value >> (8 * byte));
    }
}

struct Entry {
    TIFFDataType type = TIFF_NOTYPE;
    std::uint64_t count = 0;
    std::string bytes = {};
};

/// By tag, which is the order that TIFF demands.
using Entries = std::map<unsigned, Entry>;

Entry numbers(TIFFDataType type, std::span<const std::uint64_t> values) {
    Entry entry{type, values.size()};
    for (const std::uint64_t value : values) {
        append(entry.bytes, value, type == TIFF_SHORT ? 2 : type == TIFF_LONG ? 4 : 8);
    }
    return entry;
}

Entry number(TIFFDataType type, Index value, Index copies = 1) {
    return numbers(
        type, std::vector(static_cast<std::size_t>(copies), static_cast<std::uint64_t>(value)));
}

Entry ascii(const std::string& words) {
    return {TIFF_ASCII, words.size() + 1, words + '\0'};
}

/// Pixels per unit, as the last convergent of the continued fraction that fits in 32 bits.
Entry resolution(double pixel_size) {
    using Ratio = std::array<double, 2>;
    Ratio before{0, 1};
    Ratio best{1, 0};
    for (double rest = pixel_size; best[0] / best[1] != pixel_size;) {
        const double whole = std::floor(rest);
        const Ratio next{whole * best[0] + before[0], whole * best[1] + before[1]};
        // ImageJ reads both as signed.
        if (!(std::max(next[0], next[1]) <= std::numeric_limits<std::int32_t>::max())) {
            break;
        }
        before = std::exchange(best, next);
        rest = 1 / (rest - whole);
    }
    Entry entry{TIFF_RATIONAL, 1};
    append(entry.bytes, static_cast<std::uint64_t>(best[1]), 4);
    append(entry.bytes, static_cast<std::uint64_t>(best[0]), 4);
    return entry;
}

/// OME-XML holds the voxel size itself, and other readers expect these tags per centimetre.
void add_resolution(Entries& entries, const Spacing& spacing, bool ome) {
    const bool per_cm = ome && spacing.unit != Unit::pixel;
    const auto add = [&](unsigned tag, std::optional<double> size) {
        if (size && per_cm) {
            size = Length{*size, spacing.unit}.in(Unit::cm);
        }
        if (size && fits_resolution_tag(size)) {
            entries[tag] = resolution(*size);
            entries[TIFFTAG_RESOLUTIONUNIT] =
                number(TIFF_SHORT, per_cm ? RESUNIT_CENTIMETER : RESUNIT_NONE);
        }
    };
    add(TIFFTAG_XRESOLUTION, spacing.x);
    add(TIFFTAG_YRESOLUTION, spacing.y);
}

Entries entries_of_every_page(const ImageInfo& info, const Strips& strips) {
    const Index samples = samples_per_page(info);
    const auto bits = static_cast<Index>(8 * size_of(info.type));
    Entries entries{
        {TIFFTAG_IMAGEWIDTH, number(TIFF_LONG, info.shape.x)},
        {TIFFTAG_IMAGELENGTH, number(TIFF_LONG, info.shape.y)},
        {TIFFTAG_BITSPERSAMPLE, number(TIFF_SHORT, bits, samples)},
        {TIFFTAG_COMPRESSION, number(TIFF_SHORT, strips.compression)},
        {TIFFTAG_PHOTOMETRIC,
         number(TIFF_SHORT, info.rgb ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK)},
        {TIFFTAG_SAMPLESPERPIXEL, number(TIFF_SHORT, samples)},
        {TIFFTAG_ROWSPERSTRIP, number(TIFF_LONG, strips.rows)},
        {TIFFTAG_PLANARCONFIG, number(TIFF_SHORT, PLANARCONFIG_CONTIG)},
        {TIFFTAG_SAMPLEFORMAT, number(TIFF_SHORT, sample_format_of(info.type), samples)}};
    if (samples == 4) {
        entries[TIFFTAG_EXTRASAMPLES] = number(TIFF_SHORT, EXTRASAMPLE_UNASSALPHA);
    }
    return entries;
}

Entries imagej_entries(const ImageInfo& info) {
    Entries entries{{TIFFTAG_IMAGEDESCRIPTION, ascii(describe_imagej(info))}};
    std::vector<std::uint64_t> sizes;
    std::string blocks;
    for (const std::string& block : imagej_blocks(info)) {
        sizes.push_back(block.size());
        blocks += block;
    }
    if (!sizes.empty()) {
        entries[imagej_sizes_tag] = numbers(TIFF_LONG, sizes);
        entries[imagej_blocks_tag] = {TIFF_BYTE, blocks.size(), blocks};
    }
    // The page is still called grey, so that no reader puts the colours in place of the values.
    if (const auto table =
            lookup_table_of(info.channels.size() == 1 ? info.channels.front() : ChannelInfo{});
        !table.empty()) {
        std::vector<std::uint64_t> levels;
        for (const auto part : {&Colour::red, &Colour::green, &Colour::blue}) {
            for (const Colour& colour : table) {
                levels.push_back(std::uint64_t{257} * (colour.*part));
            }
        }
        entries[TIFFTAG_COLORMAP] = numbers(TIFF_SHORT, levels);
    }
    return entries;
}

/// A directory that will lie at `offset`, followed by the values too long for their entries.
/// `word` is the size of an offset.
std::string encode(const Entries& entries, std::uint64_t offset, std::size_t word, bool last) {
    std::string table;
    std::string values;
    append(table, entries.size(), word == 8 ? 8 : 2);
    const std::uint64_t values_offset =
        offset + table.size() + entries.size() * (4 + 2 * word) + word;
    for (const auto& [tag, entry] : entries) {
        append(table, tag, 2);
        append(table, entry.type, 2);
        append(table, entry.count, word);
        if (entry.bytes.size() <= word) {
            table += entry.bytes + std::string(word - entry.bytes.size(), '\0');
        } else {
            append(table, values_offset + values.size(), word);
            values += entry.bytes + std::string(entry.bytes.size() % 2, '\0');
        }
    }
    append(table, last ? 0 : values_offset + values.size(), word);
    return table + values;
}

std::string header(std::uint64_t first_directory, std::size_t word) {
    std::string bytes = std::endian::native == std::endian::little ? "II" : "MM";
    append(bytes, word == 8 ? TIFF_VERSION_BIG : TIFF_VERSION_CLASSIC, 2);
    if (word == 8) {
        append(bytes, word, 2);
        append(bytes, 0, 2);
    }
    append(bytes, first_directory, word);
    return bytes;
}

/// Returns false, leaving a file to be written over, if offsets of `word` bytes do not reach.
bool write_chain(const File& file, const ImageInfo& info, const Strips& strips, bool wants_ome,
                 std::size_t word) {
    const bool imagej = !wants_ome && word == 4 && imagej_can_hold(info);
    const bool ome = !imagej && ome_can_hold(info);
    Entries common = entries_of_every_page(info, strips);
    add_resolution(common, imagej ? imagej_spacing(info.spacing) : info.spacing, ome);
    Entries entries = imagej ? imagej_entries(info)
                             : Entries{{TIFFTAG_IMAGEDESCRIPTION,
                                        ascii(ome ? describe_ome(info) : describe_shaped(info))}};
    entries[TIFFTAG_SOFTWARE] = ascii(std::string(our_software));
    entries.insert(common.begin(), common.end());

    std::uint64_t end =
        std::accumulate(strips.sizes.begin(), strips.sizes.end(), first_pixel_offset);
    end += end % 2;
    const std::string start = header(end, word);
    file.write(0, std::as_bytes(std::span(start)));

    const auto per_page = static_cast<std::size_t>(divide_up(info.shape.y, strips.rows));
    const TIFFDataType offset_type = word == 8 ? TIFF_LONG8 : TIFF_LONG;
    std::vector<std::uint64_t> offsets(per_page);
    std::uint64_t next_strip = first_pixel_offset;
    for (std::size_t first = 0; first < strips.sizes.size(); first += per_page) {
        const auto sizes = std::span(strips.sizes).subspan(first, per_page);
        for (std::size_t i = 0; i < per_page; ++i) {
            offsets[i] = std::exchange(next_strip, next_strip + sizes[i]);
        }
        Entries& page = first == 0 ? entries : common;
        page[TIFFTAG_STRIPOFFSETS] = numbers(offset_type, offsets);
        page[TIFFTAG_STRIPBYTECOUNTS] = numbers(offset_type, sizes);
        const std::string bytes = encode(page, end, word, first + per_page == strips.sizes.size());
        if (word == 4 && end + bytes.size() > largest_offset) {
            return false;
        }
        file.write(end, std::as_bytes(std::span(bytes)));
        end += bytes.size();
    }
    file.resize(end);
    return true;
}

} // namespace

void write_directories(const File& file, const ImageInfo& info, const Strips& strips, bool ome) {
    if (!write_chain(file, info, strips, ome, 4)) {
        write_chain(file, info, strips, ome, 8);
    }
}

} // namespace climg::io
