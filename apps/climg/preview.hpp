#pragma once

#include "core/pending_file.hpp"
#include "thumbnails.hpp"

namespace climg::apps {

/// A PNG of images side by side, each with its own contrast.
class Preview {
public:
    /// Throws FileError at once if the file could not be made.
    Preview(std::filesystem::path path, bool overwrite);

    /// Reads the first frame, and adds it on the right.
    void add(Source& source, const Progress& progress);

    void commit();

private:
    struct Panel {
        Position corner;
        Image colours; ///< uint8, with red, green and blue along c.
    };

    std::filesystem::path path_;
    PendingFile file_;
    std::vector<Panel> panels_;
};

} // namespace climg::apps
