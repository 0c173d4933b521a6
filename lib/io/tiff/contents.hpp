#pragma once

#include "io/tiff/page.hpp"
#include "io/tiff/repairs.hpp"

#include <memory>

namespace climg::io {

/// A file as it was when its structure was read.
struct KnownFile {
    std::filesystem::path path;
    Stamp stamp;
    std::shared_ptr<const Repairs> repairs;
};

/// All the pages of a file, whatever they mean.
struct Contents {
    KnownFile file;
    std::vector<Page> pages;
};

/// Refuses if a page is damaged, or its pixels are not all within the file.
Contents inspect_contents(const std::filesystem::path& path, const File& file,
                          const Directories& directories);

} // namespace climg::io
