#pragma once

#include "core/axes.hpp"
#include "io/directories.hpp"
#include "io/page.hpp"

#include <climg/image.hpp>
#include <climg/log.hpp>

#include <optional>
#include <vector>

// The dialects in which a TIFF says what its pages mean. Each parser returns nothing for a
// description in another dialect, and refuses one of its own that cannot be right.

namespace climg::io {

/// One dimension that pages are counted along. Letters other than T, C and Z say nothing.
struct Dimension {
    char letter = 'Q';
    Index size = 1;

    friend bool operator==(const Dimension&, const Dimension&) = default;
};

/// The number of pages in all dimensions together. Refuses absurd ones.
Index count_planes(const std::vector<Dimension>& dimensions);

/// Lengths along z, y and x, in the unit of the last known one. Those not positive are unknown.
Spacing spacing_from(const Zyx<std::optional<Length>>& lengths);

/// A length, if both parts are there.
std::optional<Length> length_from(std::optional<double> value, std::optional<Unit> unit);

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

/// ImageJ's `key=value` lines, and SCIFIO's variant of them.
std::optional<Metadata> parse_imagej(std::string_view description, const Clues& clues);
/// Channel names, if ImageJ's private tags give all planes of each channel the same label.
std::vector<std::string> parse_imagej_labels(const Bytes& bytes, const Tag& sizes,
                                             const Tag& blocks,
                                             const std::vector<Dimension>& dimensions);
std::optional<Metadata> parse_ome(std::string_view description, const Clues& clues);
/// tifffile's JSON.
std::optional<Metadata> parse_shaped(std::string_view description, const Clues& clues);
/// The XML of MetaMorph's later versions and of MetaXpress.
std::optional<Metadata> parse_metaseries(std::string_view description, const Clues& clues);
/// MetaMorph's STK: settings in the private tag UIC1, and one entry a plane in UIC2.
Metadata parse_stk(const Bytes& bytes, const std::optional<Tag>& settings,
                   const std::optional<Tag>& planes, const Clues& clues);

inline constexpr unsigned stk_settings_tag = 33628;
inline constexpr unsigned stk_planes_tag = 33629;
inline constexpr unsigned imagej_sizes_tag = 50838;
inline constexpr unsigned imagej_blocks_tag = 50839;

// The same dialects, written. Pages run through channels, then slices, then frames, except that
// the channels of an RGB image are the samples of one page.

bool imagej_can_hold(const ImageInfo& info);
std::string describe_imagej(const ImageInfo& info);
/// The blocks of ImageJ's private tag, in this machine's byte order. None without channel names.
std::vector<std::string> imagej_blocks(const ImageInfo& info);

bool ome_can_hold(const ImageInfo& info);
std::string describe_ome(const ImageInfo& info);

std::string describe_shaped(const ImageInfo& info);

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
