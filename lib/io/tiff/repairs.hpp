#pragma once

#include "io/tiff/directories.hpp"

#include <map>

namespace climg::io {

inline constexpr unsigned lsm_tag = 34412;

/// Bytes that libtiff is given in place of the file's own, by their offset. They do not overlap.
using Repairs = std::map<std::uint64_t, std::string>;

/// Zeiss's LSM breaks TIFF's rules in two ways, which these undo. Other files need none.
Repairs repairs_for(const Directories& directories, std::uint64_t file_size);

/// Mends `bytes`, which were read from `offset`.
void apply(const Repairs& repairs, std::uint64_t offset, std::span<std::byte> bytes);

} // namespace climg::io
