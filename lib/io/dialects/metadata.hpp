#pragma once

#include "core/axes.hpp"
#include "core/file.hpp"
#include "core/spacing.hpp"
#include "io/tiff/page.hpp"

#include <climg/image.hpp>
#include <climg/log.hpp>

#include <map>
#include <optional>
#include <tuple>
#include <vector>

// What the dialects have in common. Each parser returns no image for a file in another dialect, and
// refuses one of its own that cannot be right.

namespace climg::io {

/// One dimension that pages are counted along. Letters other than T, C and Z say nothing.
struct Dimension {
    char letter = 'Q';
    Index size = 1;

    friend bool operator==(const Dimension&, const Dimension&) = default;
};

inline Axis axis_of(const Dimension& dimension) {
    return dimension.letter == 'T' ? Axis::t : dimension.letter == 'C' ? Axis::c : Axis::z;
}

std::vector<Dimension> longer_than_one(std::vector<Dimension> dimensions);

/// The number of pages in all dimensions together. Refuses absurd ones.
Index count_planes(const std::vector<Dimension>& dimensions);

/// A whole number of at least `least`, or a refusal that names the key.
Index parse_count(std::string_view word, std::string_view key, Index least = 1);

/// Nothing unless it is finite and above 0. Files write 0 for what they do not know.
std::optional<double> if_positive(std::optional<double> number);

/// Nothing unless both ends are finite, and differ.
std::optional<DisplayRange> range_from(std::optional<double> low, std::optional<double> high);

/// The mean time between frames, from the times at which some of them were taken.
std::optional<double> mean_interval(const std::map<Index, double>& seconds_by_frame);

/// The value on the line `key=value` or `key = value`, which is not the first. Empty if there is
/// none.
std::string_view value_of(std::string_view lines, std::string_view key);

/// Resolution tags coarser than this are a print density such as 300 dpi, and not a measurement.
inline constexpr Length coarsest_optical_pixel{0.002, Unit::cm};

/// Tells the user something about a file, if there is a log.
void notice(const Log& log, std::string_view file_name, std::string_view words);

/// Another file, as metadata refers to it. Either part may be empty.
struct Reference {
    std::string name = {};
    std::string uuid = {};

    friend bool operator<(const Reference& a, const Reference& b) {
        return std::tie(a.name, a.uuid) < std::tie(b.name, b.uuid);
    }
};

/// What the parsers know of a file besides its description.
struct Clues {
    std::span<const Page> all = {};
    /// The numbers of the pages in question, which follow each other but for thumbnails, and are
    /// alike. There is at least one.
    std::span<const Index> run = {};
    bool is_first_run = true;
    /// The size of a pixel by the resolution tags, in whatever unit.
    std::optional<double> pixel_height = {};
    std::optional<double> pixel_width = {};
    std::optional<Unit> resolution_unit = {};
    std::string software = {};
    std::string file_name = {};
    /// The OME-XML of a file in the same folder. Empty if there is no such file.
    std::function<std::string(const Reference&)> xml_of = {};
    /// Whether the user has named a set of files, so that its images in other files count too.
    bool whole_set = false;
    Log log = {};

    [[nodiscard]] const Page& page() const { return all[static_cast<std::size_t>(run.front())]; }

    /// parse_unit(), with a notice if the word is neither a unit nor a way to say "none".
    [[nodiscard]] std::optional<Unit> unit(std::string_view word) const;
    void notice(std::string_view words) const { io::notice(log, file_name, words); }
};

/// Says that pages which follow each other hold planes which do.
struct Placement {
    Position first = {};                ///< The first plane's t, c and z.
    Index page = 0;                     ///< The first page's number in its file.
    Index count = 1;                    ///< It may go past the end of the file, or of the image.
    std::optional<Reference> file = {}; ///< Unless it is the one that was opened.
};

/// What a file says of one of its images.
struct Metadata {
    std::string name = {};
    std::vector<Dimension> dimensions = {}; ///< Slowest first. None means unlabelled pages.
    char samples_letter = 'C';
    /// Where the planes are, unless they are simply the pages of the run.
    std::vector<Placement> placements = {};
    Spacing spacing = {};
    /// The step between slices that the file's maker would assume, if `spacing` has none.
    std::optional<Length> assumed_step = {};
    bool sized_by_tags = false; ///< The size of a pixel comes from the resolution tags alone.
    std::optional<double> frame_interval = {};
    std::vector<std::string> channel_names = {};
    std::vector<ChannelInfo> channels = {};
    bool may_be_rgb = true;    ///< False if samples are channels, whatever the page calls them.
    bool lifted = false;       ///< The pixels are int16, but stored as uint16 and 32768 too high.
    bool has_one_page = false; ///< Its other planes follow that page's pixels, without tags.
    std::string_view dialect = {};
    /// Whether the dimensions were worked out from an instrument's notes, which --axes overrules.
    bool is_inferred = false;
};

/// The images of a file, or of one run of its pages.
using Images = std::vector<Metadata>;

/// Refuses one image more than the limit.
Metadata& add_image(Images& images, Metadata image);

// In the files that we write, pages run through channels, then slices, then frames, except that the
// channels of an RGB image are the samples of one page.

inline constexpr std::string_view our_software = "libclimg";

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
