#pragma once

#include "io/dialects/metadata.hpp"
#include "io/tiff/directories.hpp"

namespace climg::io {

/// Zeiss's record at `offset`, where its private tag points. Each tile or stage position is an
/// image.
Images parse_lsm(const Bytes& bytes, std::uint64_t offset, const Clues& clues);

} // namespace climg::io
