#pragma once

#include "io/tiff/raster.hpp"

#include <climg/pixel.hpp>
#include <climg/shape.hpp>

#include <cstdint>
#include <string>

namespace climg::io {

class Libtiff;

/// What a page holds. The pages of a stack agree in this, but each may be stored its own way.
struct PageFormat {
    Index width = 0;
    Index height = 0;
    std::uint16_t samples = 1;
    std::uint16_t bits = 0;
    std::uint16_t sample_format = 0;

    /// Refuses formats that no pixel type can hold.
    [[nodiscard]] PixelType type() const;

    friend bool operator==(const PageFormat&, const PageFormat&) = default;
};

/// TIFF's code for the kind of number.
std::uint16_t sample_format_of(PixelType type);

/// "480x640x3 8-bit unsigned"
std::string to_string(const PageFormat& format);

struct Page {
    PageFormat format = {};
    std::size_t file = 0;        ///< Its place among the files of an image.
    std::uint64_t directory = 0; ///< The offset of its IFD.
    /// Where its pixels start if they are uncompressed rows in one piece, and otherwise 0.
    std::uint64_t raw_offset = 0;
    /// Otherwise, the shape of one strip or tile ("chunk"), whose channels are samples.
    Shape chunk = {};
    std::uint64_t chunk_bytes = 0;   ///< Of one, decoded.
    std::uint64_t decoder_bytes = 0; ///< What libtiff needs to decode one.
    bool swapped = false;
    bool planar = false; ///< Samples lie in planes of their own.
    bool rgb = false;
    bool through_rgba = false; ///< Subsampled YCbCr, which only libtiff's RGBA interface converts.
    bool missing = false;      ///< It only stands in for a plane that no file has.
    bool auxiliary = false;    ///< A thumbnail, pyramid level or transparency mask.

    /// Its pixels as uncompressed rows, and the size of them all.
    [[nodiscard]] Raster raw_raster() const;
    [[nodiscard]] std::uint64_t raw_bytes() const;

    /// The rows of a decoded chunk.
    [[nodiscard]] Raster chunk_raster() const;
    [[nodiscard]] std::uint64_t chunk_count() const;
};

/// Describes libtiff's current directory, and readies its codec. Refuses if its pixels are not all
/// within the file.
Page inspect_page(Libtiff& tiff, std::uint64_t file_size);

} // namespace climg::io
