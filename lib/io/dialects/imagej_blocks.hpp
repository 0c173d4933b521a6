#pragma once

#include "io/dialects/metadata.hpp"
#include "io/tiff/directories.hpp"

// ImageJ's two private tags. One holds blocks of labels, display ranges and lookup tables, and the
// other their sizes. The first block is a table of the types and numbers of those that follow.

namespace climg::io {

inline constexpr unsigned imagej_sizes_tag = 50838;
inline constexpr unsigned imagej_blocks_tag = 50839;

/// Adds to what the description has said. Channels get names if all planes of each have the same
/// label.
void parse_imagej_blocks(const Bytes& bytes, const Tag& sizes, const Tag& blocks,
                         const Clues& clues, Metadata& image);

/// In this machine's byte order. None if there is nothing to say.
std::vector<std::string> imagej_blocks(const ImageInfo& info);

} // namespace climg::io
