#pragma once

#include "io/dialects/metadata.hpp"
#include "io/tiff/directories.hpp"

// ImageJ's `key=value` lines, SCIFIO's variant of them, and ImageJ's two private tags.

namespace climg::io {

inline constexpr unsigned imagej_sizes_tag = 50838;
inline constexpr unsigned imagej_blocks_tag = 50839;

std::optional<Metadata> parse_imagej(std::string_view description, const Clues& clues);

/// Channel names, if the private tags give all planes of each channel the same label.
std::vector<std::string> parse_imagej_labels(const Bytes& bytes, const Tag& sizes,
                                             const Tag& blocks,
                                             const std::vector<Dimension>& dimensions);

bool imagej_can_hold(const ImageInfo& info);
std::string describe_imagej(const ImageInfo& info);

/// The blocks of the private tag, in this machine's byte order. None without channel names.
std::vector<std::string> imagej_blocks(const ImageInfo& info);

} // namespace climg::io
