#include "io/writing/strip_compressor.hpp"

#include "core/parallel.hpp"
#include "core/pixel.hpp"
#include "io/dialects/metadata.hpp"
#include "io/tiff/libtiff.hpp"

#include <algorithm>

namespace climg::io {
namespace {

constexpr Index strip_bytes = Index{128} << 10;
constexpr int zstd_level = 3;
/// The tables of Deflate, or of zstd at that level.
constexpr std::size_t codec_bytes = std::size_t{3} << 19;

std::uint16_t code_of(TiffCompression compression) {
    switch (compression) {
    case TiffCompression::deflate: return COMPRESSION_ADOBE_DEFLATE;
    case TiffCompression::lzw: return COMPRESSION_LZW;
    case TiffCompression::zstd: return COMPRESSION_ZSTD;
    default: return COMPRESSION_NONE;
    }
}

/// Adds the size of its content to the header of a zstd frame (RFC 8878). libtiff leaves that out,
/// and Bio-Formats needs it.
void state_size(std::vector<std::byte>& frame, std::uint64_t size) {
    // After the magic number come a byte of flags, and then one for the window.
    constexpr std::byte other_fields{0xe3};
    constexpr std::byte long_size{0xc0};
    if ((frame.at(4) & other_fields) == std::byte{0}) {
        frame[4] |= long_size;
        std::array<std::byte, 8> field{};
        for (std::size_t i = 0; i < field.size(); ++i) {
            field[i] = static_cast<std::byte>(size >> (8 * i));
        }
        frame.insert(frame.begin() + 6, field.begin(), field.end());
    }
}

} // namespace

StripCompressor::StripCompressor(ImageInfo info, const TiffWriteOptions& options)
    : info_(std::move(info)), progress_(options.progress),
      row_bytes_(info_.shape.x * samples_per_page(info_) *
                 static_cast<Index>(size_of(info_.type))) {
    format_.rows = std::clamp<Index>(strip_bytes / row_bytes_, 1, info_.shape.y);
    format_.compression = code_of(options.compression);
    if (TIFFIsCODECConfigured(format_.compression) == 0) {
        refuse("this libtiff was built without compression ", format_.compression);
    }
    threads_ = static_cast<int>(std::clamp<std::size_t>(options.memory / memory_per_thread(), 1,
                                                        static_cast<std::size_t>(thread_count())));
}

/// The strip, libtiff's buffer, and a result that LZW can make half as large again.
std::size_t StripCompressor::memory_per_thread() const {
    return 5 * static_cast<std::size_t>(format_.rows * row_bytes_) + codec_bytes;
}

std::size_t StripCompressor::working_memory() const {
    return static_cast<std::size_t>(threads_) * memory_per_thread();
}

/// libtiff lends its codecs only to files, so each strip becomes a file in memory.
std::vector<std::byte> StripCompressor::compress_strip(const File& raw, Index strip) const {
    const Index per_page = divide_up(info_.shape.y, format_.rows);
    const Index y = strip % per_page * format_.rows;
    const Index rows = std::min(format_.rows, info_.shape.y - y);
    std::vector<std::byte> pixels(static_cast<std::size_t>(rows * row_bytes_));
    const auto skipped =
        static_cast<std::uint64_t>((strip / per_page * info_.shape.y + y) * row_bytes_);
    raw.read(first_pixel_offset + skipped, pixels);

    std::vector<std::byte> file;
    Libtiff tiff(file);
    const auto set = [&](std::uint32_t tag, auto value) {
        tiff.require(TIFFSetField(tiff.get(), tag, static_cast<std::uint32_t>(value)) != 0,
                     "libtiff cannot compress it");
    };
    set(TIFFTAG_IMAGEWIDTH, info_.shape.x);
    set(TIFFTAG_IMAGELENGTH, rows);
    set(TIFFTAG_ROWSPERSTRIP, rows);
    set(TIFFTAG_SAMPLESPERPIXEL, samples_per_page(info_));
    set(TIFFTAG_BITSPERSAMPLE, 8 * size_of(info_.type));
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    set(TIFFTAG_COMPRESSION, format_.compression);
    if (format_.compression == COMPRESSION_ZSTD) {
        set(TIFFTAG_ZSTD_LEVEL, zstd_level);
    }
    tiff.require(TIFFWriteEncodedStrip(tiff.get(), 0, pixels.data(), std::ssize(pixels)) >= 0,
                 "libtiff cannot compress it");
    const std::byte* start = file.data() + TIFFGetStrileOffset(tiff.get(), 0);
    std::vector<std::byte> compressed(start, start + TIFFGetStrileByteCount(tiff.get(), 0));
    if (format_.compression == COMPRESSION_ZSTD) {
        state_size(compressed, pixels.size());
    }
    return compressed;
}

Strips StripCompressor::compress(const File& raw, const File& output) const {
    const Index count = page_count(info_) * divide_up(info_.shape.y, format_.rows);
    Strips strips = format_;
    std::uint64_t end = first_pixel_offset;
    for (Index first = 0; first < count; first += threads_) {
        if (progress_ && !progress_(static_cast<double>(first) / static_cast<double>(count))) {
            throw Cancelled("cancelled while compressing");
        }
        std::vector<std::vector<std::byte>> batch(
            static_cast<std::size_t>(std::min<Index>(threads_, count - first)));
        in_parallel(static_cast<int>(batch.size()), [&](int thread) {
            batch[static_cast<std::size_t>(thread)] = compress_strip(raw, first + thread);
        });
        for (const auto& bytes : batch) {
            output.write(end, bytes);
            end += bytes.size();
            strips.sizes.push_back(bytes.size());
        }
    }
    return strips;
}

} // namespace climg::io
