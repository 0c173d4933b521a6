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

    /// Reads one channel of the first frame, for draw_outlines().
    void add_backdrop(Source& source, Index channel, const Progress& progress);

    /// Adds the objects of the first channel: over the backdrop, or on black if its shape differs.
    void draw_outlines(Source& labels, const Progress& progress);

    void commit();

private:
    struct Panel {
        Position corner;
        Image colours; ///< uint8, with red, green and blue along c.
    };

    /// Adds a column of panels.
    void add(std::vector<Image> pictures);

    std::filesystem::path path_;
    PendingFile file_;
    std::vector<Panel> panels_;
    std::vector<Image> backdrop_;
    Shape backdrop_shape_; ///< Of one volume of its image.
};

} // namespace climg::apps
