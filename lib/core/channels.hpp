#pragma once

#include <climg/image.hpp>

// What an image knows about its channels, and how that follows them through an operation.

namespace climg {

inline constexpr std::size_t lookup_table_size = 256;

/// Makes the names and the ChannelInfo of `image` those of `count` of its channels. It leaves the
/// shape, which must still be the old one.
void keep_channels(ImageInfo& image, Index first, Index count, Index step = 1);

/// For a result whose channels are not those of its input.
void forget_channels(ImageInfo& image);

/// For a result whose values are on another scale.
void forget_ranges(ImageInfo& image);

/// Empties a list that says nothing.
void drop_if_blank(std::vector<ChannelInfo>& channels);

/// The colours from the darkest to the brightest. None if the channel has no colour.
std::vector<Colour> lookup_table_of(const ChannelInfo& channel);

/// Keeps a table that runs evenly from black as its last colour alone.
void set_lookup_table(ChannelInfo& channel, std::vector<Colour> table);

/// Throws InvalidArgument for an interval, a wavelength, a range or a table that no file could
/// hold.
void validate_metadata(const ImageInfo& image);

} // namespace climg
