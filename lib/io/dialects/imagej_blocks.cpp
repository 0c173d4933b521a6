#include "io/dialects/imagej_blocks.hpp"

#include "core/channels.hpp"
#include "io/dialects/imagej.hpp"
#include "io/tiff/limits.hpp"
#include "io/unicode.hpp"

#include <algorithm>
#include <cmath>

namespace climg::io {
namespace {

constexpr std::uint32_t blocks_magic = 0x494a494a; // "IJIJ"
constexpr std::uint32_t labels_type = 0x6c61626c;  // "labl"
constexpr std::uint32_t ranges_type = 0x72616e67;  // "rang"
constexpr std::uint32_t tables_type = 0x6c757473;  // "luts"

/// A lookup table's block has all the reds, then the greens, then the blues.
constexpr std::array parts_of_colour{&Colour::red, &Colour::green, &Colour::blue};

struct Block {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

/// By their type. None if the tags are malformed.
std::map<std::uint64_t, std::vector<Block>> find_blocks(const Bytes& bytes, const Tag& sizes,
                                                        const Tag& blocks) {
    if (sizes.count < 2 || sizes.count > max_metadata_items || blocks.count > max_metadata_bytes ||
        bytes.number(blocks.offset, 4) != blocks_magic) {
        return {};
    }
    std::map<std::uint64_t, std::vector<Block>> found;
    const std::uint64_t table_size = bytes.number(sizes.offset, 4);
    std::uint64_t number = 1;
    std::uint64_t at = table_size;
    for (std::uint64_t entry = 4; entry + 8 <= std::min<std::uint64_t>(table_size, 1024);
         entry += 8) {
        std::vector<Block>& list = found[bytes.number(blocks.offset + entry, 4)];
        const std::uint64_t end = number + bytes.number(blocks.offset + entry + 4, 4);
        if (end > sizes.count) {
            return {};
        }
        for (; number < end; ++number) {
            list.push_back({blocks.offset + at, bytes.number(sizes.offset + 4 * number, 4)});
            at += list.back().size;
        }
    }
    return at <= blocks.count ? found : decltype(found)();
}

std::vector<std::string> names_from(const Bytes& bytes, const std::vector<Block>& labels,
                                    const std::vector<Dimension>& dimensions) {
    if (std::ssize(labels) != count_planes(dimensions)) {
        return {};
    }
    const bool interleaved = !dimensions.empty() && dimensions.back().letter == 'C';
    const auto channels = static_cast<std::size_t>(interleaved ? dimensions.back().size : 1);
    std::vector<std::string> names;
    for (std::size_t i = 0; i < labels.size(); ++i) {
        const auto label =
            utf16_to_utf8(bytes.fetch(labels[i].offset, labels[i].size), bytes.order);
        if (label && names.size() < channels) {
            names.push_back(*label);
        }
        // Further lines hold a slice's own header, such as DICOM's.
        if (!label || label->find('\n') != std::string::npos || *label != names[i % channels]) {
            return {};
        }
    }
    return names;
}

std::vector<Colour> table_from(const std::string& levels) {
    std::vector<Colour> table(lookup_table_size);
    for (std::size_t i = 0; i < levels.size(); ++i) {
        table[i % table.size()].*parts_of_colour.at(i / table.size()) =
            static_cast<std::uint8_t>(levels[i]);
    }
    return table;
}

template <class Word> void append(std::string& bytes, const Word& word) {
    bytes.append(reinterpret_cast<const char*>(&word), sizeof word);
}

std::vector<std::string> label_blocks(const ImageInfo& info) {
    const auto& names = info.channel_names;
    std::vector<std::string> blocks(names.empty() ? 0 : static_cast<std::size_t>(page_count(info)));
    for (std::size_t page = 0; page < blocks.size(); ++page) {
        for (const char16_t unit : utf8_to_utf16(names[page % names.size()])) {
            append(blocks[page], unit);
        }
    }
    return blocks;
}

/// ImageJ needs a range for every channel, or finds them all itself.
std::vector<std::string> range_blocks(const ImageInfo& info) {
    std::string block;
    for (const ChannelInfo& channel : info.channels) {
        if (!channel.range) {
            return {};
        }
        append(block, channel.range->low + imagej_lift(info.type));
        append(block, channel.range->high + imagej_lift(info.type));
    }
    return {block};
}

/// It needs a table for every channel too. One without a colour is grey.
std::vector<std::string> table_blocks(const ImageInfo& info) {
    std::vector<std::string> blocks;
    bool any = false;
    for (const ChannelInfo& channel : info.channels) {
        std::vector<Colour> table = lookup_table_of(channel);
        any = any || !table.empty();
        table = table.empty() ? lookup_table_of({.colour = Colour{255, 255, 255}}) : table;
        std::string& block = blocks.emplace_back();
        for (const auto part : parts_of_colour) {
            for (const Colour& colour : table) {
                append(block, colour.*part);
            }
        }
    }
    return any ? blocks : std::vector<std::string>();
}

} // namespace

void parse_imagej_blocks(const Bytes& bytes, const Tag& sizes, const Tag& blocks,
                         const Clues& clues, Metadata& image) {
    auto found = find_blocks(bytes, sizes, blocks);
    image.channel_names = names_from(bytes, found[labels_type], image.dimensions);
    const std::vector<Block>& tables = found[tables_type];
    const Block ranges = found[ranges_type].empty() ? Block{} : found[ranges_type].front();
    const double lift = imagej_lift(image.lifted ? PixelType::int16 : clues.page().format.type());
    for (std::size_t c = 0; c < image.channels.size(); ++c) {
        if (c < tables.size() && tables[c].size == 3 * lookup_table_size) {
            set_lookup_table(image.channels[c],
                             table_from(bytes.fetch(tables[c].offset, tables[c].size)));
        }
        if (16 * c + 16 <= ranges.size) {
            const std::uint64_t at = ranges.offset + 16 * c;
            image.channels[c].range = range_from(bytes.real(at) - lift, bytes.real(at + 8) - lift);
        }
    }
}

std::vector<std::string> imagej_blocks(const ImageInfo& info) {
    std::vector<std::string> blocks(1);
    append(blocks.front(), blocks_magic);
    const auto add = [&](std::uint32_t type, const std::vector<std::string>& more) {
        if (!more.empty()) {
            append(blocks.front(), type);
            append(blocks.front(), static_cast<std::uint32_t>(more.size()));
            blocks.insert(blocks.end(), more.begin(), more.end());
        }
    };
    add(labels_type, label_blocks(info));
    // A single channel has its range in the description, and its table in TIFF's own tag.
    if (info.channels.size() > 1) {
        add(ranges_type, range_blocks(info));
        add(tables_type, table_blocks(info));
    }
    return blocks.size() > 1 ? blocks : std::vector<std::string>();
}

} // namespace climg::io
