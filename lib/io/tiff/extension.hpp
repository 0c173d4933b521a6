#pragma once

#include <filesystem>

namespace climg::io {

/// Whether the name ends in .tif, .tiff or another extension of TIFF files, in any case.
bool has_tiff_extension(const std::filesystem::path& path);

} // namespace climg::io
