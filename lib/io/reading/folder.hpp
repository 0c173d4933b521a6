#pragma once

#include "io/reading/stack.hpp"

#include <climg/tiff.hpp>

namespace climg::io {

/// The TIFF files of a folder as one image. Its errors name the folder or the file.
Stack open_folder(const std::filesystem::path& path, const TiffReadOptions& options);

} // namespace climg::io
