#pragma once

#include "core/file.hpp"

#include <climg/image.hpp>

#include <vector>

namespace climg::io {

/// Pixels start here in every file written, after room for either kind of header.
inline constexpr std::uint64_t first_pixel_offset = 16;

/// The strips of all pages, which follow each other without gaps from `first_pixel_offset`.
struct Strips {
    Index rows = 0; ///< In each but the last of a page.
    std::vector<std::uint64_t> sizes = {};
    std::uint16_t compression = 1; ///< TIFF's code, in which 1 is none.
};

/// Makes a TIFF of a file that holds only strips, by adding the header and a directory a page.
/// It chooses the dialect, and BigTIFF if need be.
///
/// libtiff only appends, and puts a directory after each page, whereas regions arrive in any order
/// and ImageJ takes the planes of an uncompressed stack to adjoin.
void write_directories(const File& file, const ImageInfo& info, const Strips& strips, bool ome);

} // namespace climg::io
