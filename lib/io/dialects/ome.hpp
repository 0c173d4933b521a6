#pragma once

#include "io/dialects/metadata.hpp"

// The XML of OME-TIFF.

namespace climg::io {

/// OME has no place for a display range or a lookup table, so a channel refers to a map of ours.
inline constexpr std::string_view ome_display_namespace = "libclimg/display";

/// The images that have planes in this file. Those that have all of them here come first.
Images parse_ome(std::string_view description, const Clues& clues);

/// What identifies a file, from the start of its XML. Empty if nothing does.
std::string ome_uuid(std::string_view start);

/// The first file that holds pixels for this XML.
Reference first_ome_file(std::string_view xml);

bool ome_can_hold(const ImageInfo& info);
std::string describe_ome(const ImageInfo& info);

} // namespace climg::io
