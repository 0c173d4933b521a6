#pragma once

#include "core/file.hpp"

#include <climg/image.hpp>

#include <vector>

// Uncompressed rows of pixels, in memory or in a file. Views here have one frame and one slice,
// and their channels are consecutive samples, starting at `origin.c`.

namespace climg::io {

/// How TIFF stores rows: samples interleaved, packed without gaps, and each row in whole bytes.
struct Raster {
    Index width = 0;
    Index samples = 1;
    Index bits = 8;       ///< Of one sample. 16 in a float32 image means half precision.
    bool swapped = false; ///< Not in this machine's byte order.

    [[nodiscard]] Index row_bytes() const { return (width * samples * bits + 7) / 8; }
};

/// Copies a region out of rows in memory.
void unpack(const std::byte* rows, const Raster& raster, const Position& origin,
            const ImageView& pixels);

/// Moves regions of rasters in a file, with few system calls and a small buffer.
class RasterTransfer {
public:
    void read(const File& file, std::uint64_t offset, const Raster& raster, const Position& origin,
              const ImageView& pixels);

    /// The raster must be in the pixels' own type and byte order, and lie within the file already.
    void write(const File& file, std::uint64_t offset, const Raster& raster, const Position& origin,
               const ConstImageView& pixels);

    /// The most that the buffer grows to.
    [[nodiscard]] static std::size_t working_memory(const Raster& raster, Index height);

private:
    template <class Visit>
    void for_each_band(const Raster& raster, const Position& origin, const Shape& shape,
                       const Visit& visit);

    std::vector<std::byte> buffer_;
};

/// Throws InvalidArgument unless `pixels` at `origin` are a region of the image, and of its type.
void check_region(const ImageInfo& image, const Position& origin, const ConstImageView& pixels);

} // namespace climg::io
