#pragma once

#include "io/dialects/metadata.hpp"

// The JSON of tifffile's "shaped" files.

namespace climg::io {

Images parse_shaped(std::string_view description, const Clues& clues);

std::string describe_shaped(const ImageInfo& info);

} // namespace climg::io
