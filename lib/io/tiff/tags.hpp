#pragma once

#include "io/tiff/directories.hpp"

#include <climg/channel.hpp>
#include <climg/spacing.hpp>

namespace climg::io {

/// The tags of one page.
struct Tags {
    const Directories& directories;
    std::uint64_t directory;

    [[nodiscard]] std::optional<Tag> find(unsigned code) const {
        return directories.find(directory, code);
    }

    /// The text of a tag, or at most so many bytes of it. Empty if the page has none.
    [[nodiscard]] std::string words(unsigned code, std::uint64_t most = UINT64_MAX) const;

    /// Its colour map, if that has 256 entries.
    [[nodiscard]] std::vector<Colour> palette() const;

    /// The inverse of the resolution tag with this code.
    [[nodiscard]] std::optional<double> pixel_size(unsigned code) const;
    [[nodiscard]] std::optional<Unit> resolution_unit() const;
};

} // namespace climg::io
