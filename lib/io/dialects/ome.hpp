#pragma once

#include "io/dialects/metadata.hpp"

// The XML of OME-TIFF.

namespace climg::io {

std::optional<Metadata> parse_ome(std::string_view description, const Clues& clues);

bool ome_can_hold(const ImageInfo& info);
std::string describe_ome(const ImageInfo& info);

} // namespace climg::io
