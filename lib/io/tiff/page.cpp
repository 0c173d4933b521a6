#include "io/tiff/page.hpp"

#include "core/axes.hpp"
#include "core/pixel.hpp"
#include "io/tiff/libtiff.hpp"
#include "io/tiff/limits.hpp"

#include <algorithm>

namespace climg::io {
namespace {

PageFormat format_of(const Libtiff& tiff) {
    const auto sample_format = tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    const PageFormat format{.width = tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                            .height = tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                            .samples = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL),
                            .bits = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE),
                            .sample_format = sample_format == SAMPLEFORMAT_VOID
                                                 ? std::uint16_t{SAMPLEFORMAT_UINT}
                                                 : sample_format};
    const Index area = std::min(format.width, Shape::max_extent) * format.height;
    if (area < 1 || std::max(format.width, format.height) > Shape::max_extent ||
        format.samples < 1 || area > Shape::max_pixels / format.samples || format.bits > 128) {
        refuse("it promises a page of ", format, "; expected 1 to ", Shape::max_extent,
               " pixels a side and at most ", Shape::max_pixels, " in all");
    }
    if (tiff.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1) {
        refuse("its pages are volumes (SGI's ImageDepth tag); expected planes");
    }
    return format;
}

struct Chunks {
    std::uint64_t largest = 0;
    std::uint64_t total = 0;
    bool adjoin = true; ///< Each starts where a full one before it would end.
};

Chunks inspect_chunks(const Libtiff& tiff, std::uint64_t file_size) {
    TIFF* handle = tiff.get();
    const bool tiled = TIFFIsTiled(handle) != 0;
    const std::uint32_t count = tiled ? TIFFNumberOfTiles(handle) : TIFFNumberOfStrips(handle);
    Chunks chunks;
    for (std::uint32_t i = 0; i < count; ++i) {
        const std::uint64_t offset = TIFFGetStrileOffset(handle, i);
        const std::uint64_t size = TIFFGetStrileByteCount(handle, i);
        if (offset == 0 || size == 0) {
            refuse("it is incomplete: ", tiled ? "tile " : "strip ", i + 1, " of ", count,
                   " in a page has no data");
        }
        require_within(file_size, offset, size, "pixels");
        chunks.adjoin = chunks.adjoin && offset == TIFFGetStrileOffset(handle, 0) + chunks.total;
        chunks.largest = std::max(chunks.largest, size);
        chunks.total += size;
    }
    return chunks;
}

Shape chunk_shape(const Libtiff& tiff, const PageFormat& format, bool interleaved) {
    const Index samples = interleaved ? format.samples : 1;
    if (TIFFIsTiled(tiff.get()) != 0) {
        return {.c = samples,
                .y = tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH),
                .x = tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH)};
    }
    const Index rows = tiff.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP);
    return {.c = samples, .y = std::min(rows, format.height), .x = format.width};
}

/// What a codec holds besides its input, its output and its tables.
std::uint64_t codec_memory(const Libtiff& tiff, const Page& page) {
    switch (tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION)) {
    case COMPRESSION_NONE:
    case COMPRESSION_PACKBITS:
    case COMPRESSION_LZW:
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE:
        if (!page.through_rgba) {
            // These decode in place, except that the predictor for floats copies a row.
            return page.chunk_bytes / static_cast<std::uint64_t>(page.chunk.y);
        }
        [[fallthrough]];
    default: return page.chunk_bytes; // A window, or a copy in another format.
    }
}

/// Asks the current directory's codec for plain samples. Returns whether they are subsampled YCbCr
/// all the same.
bool prepare_codec(Libtiff& tiff) {
    const auto compression = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION);
    if (TIFFIsCODECConfigured(compression) == 0) {
        refuse("it uses compression ", compression, ", which this libtiff cannot decode");
    }
    if (compression == COMPRESSION_SGILOG || compression == COMPRESSION_SGILOG24) {
        TIFFSetField(tiff.get(), TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT);
    }
    if (tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) != PHOTOMETRIC_YCBCR) {
        return false;
    }
    if (compression == COMPRESSION_JPEG &&
        tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG) {
        TIFFSetField(tiff.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        return false;
    }
    if (tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) != 3 ||
        tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE) != 8) {
        refuse("it is YCbCr, but not with the expected 3 samples of 8 bits");
    }
    return true;
}

} // namespace

std::uint16_t sample_format_of(PixelType type) {
    return is_float(type)    ? SAMPLEFORMAT_IEEEFP
           : is_signed(type) ? SAMPLEFORMAT_INT
                             : SAMPLEFORMAT_UINT;
}

PixelType PageFormat::type() const {
    if (sample_format == SAMPLEFORMAT_UINT && bits >= 1 && bits <= 16) {
        return bits <= 8 ? PixelType::uint8 : PixelType::uint16;
    }
    if (sample_format == SAMPLEFORMAT_IEEEFP && bits == 16) {
        return PixelType::float32;
    }
    for (const PixelType candidate : all_pixel_types) {
        if (sample_format_of(candidate) == sample_format && 8 * size_of(candidate) == bits) {
            return candidate;
        }
    }
    refuse("its pages are ", *this, ", which is not a supported pixel type");
}

std::string to_string(const PageFormat& format) {
    const char* kind = format.sample_format == SAMPLEFORMAT_UINT     ? "unsigned"
                       : format.sample_format == SAMPLEFORMAT_INT    ? "signed"
                       : format.sample_format == SAMPLEFORMAT_IEEEFP ? "float"
                                                                     : "complex";
    return text(format.height, 'x', format.width,
                format.samples == 1 ? "" : text('x', format.samples), ' ', format.bits, "-bit ",
                kind);
}

Raster Page::raw_raster() const {
    return {format.width, planar ? 1 : format.samples, format.bits, swapped};
}

std::uint64_t Page::raw_bytes() const {
    return static_cast<std::uint64_t>(raw_raster().row_bytes() * format.height *
                                      (planar ? format.samples : 1));
}

Raster Page::chunk_raster() const {
    return {chunk.x, through_rgba ? 4 : chunk.c, format.bits};
}

std::uint64_t Page::chunk_count() const {
    return static_cast<std::uint64_t>(divide_up(format.samples, chunk.c) *
                                      divide_up(format.height, chunk.y) *
                                      divide_up(format.width, chunk.x));
}

Page inspect_page(Libtiff& tiff, std::uint64_t file_size) {
    TIFF* handle = tiff.get();
    const bool through_rgba = prepare_codec(tiff);
    const auto photometric = tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
    const bool tiled = TIFFIsTiled(handle) != 0;
    Page page{.format = format_of(tiff), .directory = TIFFCurrentDirOffset(handle)};
    page.swapped = TIFFIsByteSwapped(handle) != 0;
    page.planar = tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    page.rgb = (photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_YCBCR) &&
               (page.format.samples == 3 || page.format.samples == 4);
    page.through_rgba = through_rgba;
    page.auxiliary = (tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) &
                      unsigned{FILETYPE_REDUCEDIMAGE | FILETYPE_MASK}) != 0;

    const Chunks chunks = inspect_chunks(tiff, file_size);
    const bool plain =
        tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_NONE && !through_rgba;
    if (plain && chunks.total < page.raw_bytes()) {
        refuse("it is truncated or damaged: a page of ", page.format, " needs ", page.raw_bytes(),
               " bytes, but has ", chunks.total);
    }
    const bool unpadded = chunks.total == page.raw_bytes() || TIFFNumberOfStrips(handle) == 1;
    if (plain && !tiled && chunks.adjoin && unpadded &&
        tiff.field<std::uint16_t>(TIFFTAG_FILLORDER) == FILLORDER_MSB2LSB) {
        page.raw_offset = TIFFGetStrileOffset(handle, 0);
        return page;
    }
    // RGBA takes 4 bytes a pixel, where subsampled YCbCr takes more than 1.
    const std::uint64_t decoded = tiled ? TIFFTileSize64(handle) : TIFFStripSize64(handle);
    if (decoded == 0 || decoded > max_chunk_bytes / (through_rgba ? 4 : 1)) {
        refuse("it promises ", tiled ? "tiles" : "strips", " of ", format_bytes(decoded),
               "; expected at most ", format_bytes(max_chunk_bytes));
    }
    page.chunk_bytes = decoded * (through_rgba ? 4 : 1);
    page.chunk = chunk_shape(tiff, page.format, through_rgba || !page.planar);
    if (page.chunk.y < 1 || page.chunk.x < 1 ||
        page.chunk_raster().row_bytes() > static_cast<Index>(page.chunk_bytes) / page.chunk.y) {
        refuse("it is damaged: the strips or tiles of a page do not fit its size");
    }
    // libtiff keeps an offset and a size for each chunk of the current page.
    page.decoder_bytes =
        chunks.largest + codec_memory(tiff, page) + 2 * sizeof(std::uint64_t) * page.chunk_count();
    return page;
}

} // namespace climg::io
