#include "io/tiff/repairs.hpp"

#include "io/tiff/limits.hpp"
#include "io/tiff/tags.hpp"

#include <algorithm>

#include <tiff.h>

namespace climg::io {
namespace {

/// Two sizes would fit into the tag's entry, but LSM puts their offset there, as it does for three.
void mend_bits(const Tags& tags, Repairs& repairs) {
    const Bytes& bytes = tags.directories.bytes();
    const auto bits = tags.find(TIFFTAG_BITSPERSAMPLE);
    if (bits && bits->count == 2 &&
        bytes.number(bits->offset, 2) != bytes.number(bits->offset + 2, 2)) {
        repairs[bits->offset] = bytes.fetch(bytes.number(bits->offset, 4), 4);
    }
}

struct Strip {
    std::uint64_t start = 0;
    std::uint64_t size_offset = 0; ///< Of the word that gives its size.
};

void list_compressed_strips(const Tags& tags, std::vector<Strip>& strips) {
    const Bytes& bytes = tags.directories.bytes();
    const auto compression = tags.find(TIFFTAG_COMPRESSION);
    const auto starts = tags.find(TIFFTAG_STRIPOFFSETS);
    const auto sizes = tags.find(TIFFTAG_STRIPBYTECOUNTS);
    if (!compression || bytes.number(compression->offset, 2) == COMPRESSION_NONE || !starts ||
        !sizes || starts->type != TIFF_LONG || sizes->type != TIFF_LONG) {
        return;
    }
    for (std::uint64_t i = 0; i < std::min(starts->count, sizes->count); ++i) {
        if (strips.size() == max_metadata_items) {
            refuse("it has more than the limit of ", max_metadata_items, " compressed strips");
        }
        strips.push_back({bytes.number(starts->offset + 4 * i, 4), sizes->offset + 4 * i});
    }
}

} // namespace

Repairs repairs_for(const Directories& directories, std::uint64_t file_size) {
    const Bytes& bytes = directories.bytes();
    if (bytes.order != std::endian::little ||
        !directories.find(directories.offsets().front(), lsm_tag)) {
        return {};
    }
    if (file_size >> 32 != 0) {
        refuse("it is an LSM file of 4 GiB or more, whose offsets have overflowed; export it as ",
               "OME-TIFF");
    }
    Repairs repairs;
    std::vector<Strip> strips;
    for (const std::uint64_t directory : directories.offsets()) {
        mend_bits({directories, directory}, repairs);
        list_compressed_strips({directories, directory}, strips);
    }
    // LSM gives the size of a strip before it was compressed. LZW can add a half to that, and stops
    // by itself, so the strip may be taken to reach the next one.
    std::sort(strips.begin(), strips.end(), [](Strip a, Strip b) { return a.start < b.start; });
    for (std::size_t i = 0; i < strips.size(); ++i) {
        const std::uint64_t end = i + 1 < strips.size() ? strips[i + 1].start : file_size;
        const std::uint64_t size = std::min(end - std::min(end, strips[i].start),
                                            2 * bytes.number(strips[i].size_offset, 4) + 16);
        std::string& word = repairs[strips[i].size_offset] = "";
        for (const unsigned shift : {0U, 8U, 16U, 24U}) {
            word += static_cast<char>(size >> shift);
        }
    }
    return repairs;
}

void apply(const Repairs& repairs, std::uint64_t offset, std::span<std::byte> bytes) {
    auto repair = repairs.upper_bound(offset);
    for (repair = repair == repairs.begin() ? repair : std::prev(repair);
         repair != repairs.end() && repair->first < offset + bytes.size(); ++repair) {
        for (std::uint64_t at = repair->first; const char byte : repair->second) {
            if (at >= offset && at < offset + bytes.size()) {
                bytes[at - offset] = static_cast<std::byte>(byte);
            }
            ++at;
        }
    }
}

} // namespace climg::io
