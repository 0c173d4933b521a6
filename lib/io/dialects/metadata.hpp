#pragma once

#include "core/axes.hpp"
#include "core/file.hpp"
#include "core/spacing.hpp"
#include "io/tiff/page.hpp"

#include <climg/image.hpp>
#include <climg/log.hpp>

#include <optional>
#include <vector>

// What the dialects have in common. Each parser returns nothing for a description in another
// dialect, and refuses one of its own that cannot be right.

namespace climg::io {

/// One dimension that pages are counted along. Letters other than T, C and Z say nothing.
struct Dimension {
    char letter = 'Q';
    Index size = 1;

    friend bool operator==(const Dimension&, const Dimension&) = default;
};

/// The number of pages in all dimensions together. Refuses absurd ones.
Index count_planes(const std::vector<Dimension>& dimensions);

/// A whole number of at least `least`, or a refusal that names the key.
Index parse_count(std::string_view word, std::string_view key, Index least = 1);

/// Resolution tags coarser than this are a print density such as 300 dpi, and not a measurement.
inline constexpr Length coarsest_optical_pixel{0.002, Unit::cm};

/// What the parsers know of a file besides its description.
struct Clues {
    Page page = {};  ///< The first at full resolution.
    Index pages = 1; ///< At full resolution.
    /// The size of a pixel by the resolution tags, in whatever unit.
    std::optional<double> pixel_height = {};
    std::optional<double> pixel_width = {};
    std::optional<Unit> resolution_unit = {};
    std::string file_name = {};
    std::optional<Index> series = {};
    Log log = {};

    /// parse_unit(), with a notice if the word is neither a unit nor a way to say "none".
    [[nodiscard]] std::optional<Unit> unit(std::string_view word) const;
    void notice(std::string_view words) const;
};

struct Metadata {
    std::vector<Dimension> dimensions = {}; ///< Slowest first. None means unlabelled pages.
    char samples_letter = 'C';
    /// The IFD of each plane, where that is not simply the next full-resolution one.
    std::vector<Index> directories = {};
    Spacing spacing = {};
    std::vector<std::string> channel_names = {};
};

// In the files that we write, pages run through channels, then slices, then frames, except that the
// channels of an RGB image are the samples of one page.

inline Index samples_per_page(const ImageInfo& info) {
    return info.rgb ? info.shape.c : 1;
}

inline Index page_count(const ImageInfo& info) {
    return info.shape.t * info.shape.z * info.shape.c / samples_per_page(info);
}

/// Whether the resolution tags, being ratios of 32-bit integers, can hold a pixel of this size.
inline bool fits_resolution_tag(std::optional<double> size) {
    return !size || (*size >= 1e-9 && *size <= 1e9);
}

} // namespace climg::io
