#pragma once

#include "core/file.hpp"
#include "io/dialects/metadata.hpp"

#include <climg/tiff.hpp>

namespace climg::io {

/// The pages of one image, all of one format, and what their files say about them.
struct Stack {
    std::vector<KnownFile> files = {};
    std::vector<Page> pages = {}; ///< In the order of `metadata.dimensions`.
    Metadata metadata = {};
};

Stack open_file(const std::filesystem::path& path, const TiffReadOptions& options);

/// The TIFF files of a folder in natural order, as one more dimension.
Stack open_folder(const std::filesystem::path& path, const TiffReadOptions& options);

} // namespace climg::io
