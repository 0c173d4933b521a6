#pragma once

#include <climg/image.hpp>

#include <cstdint>

// Pixels for checking results. A seed gives the same ones with every compiler and library.

namespace climg::apps {

/// Noise over the whole range of an integer type. Floats lie within 1000 of zero.
Image noise(const ImageInfo& info, std::uint64_t seed);

/// Puts NaN and both infinities into a few pixels of a float image, and NaN into a stretch of them.
void add_non_finite(Image& image, std::uint64_t seed);

/// An image in which no pixel is anywhere near that of `right`, so that one left unwritten shows.
Image poison(const Image& right);

} // namespace climg::apps
