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

/// The same pixels in reverse order along one axis.
template <class Byte> BasicImageView<Byte> reversed(const BasicImageView<Byte>& view, Axis axis) {
    Position last;
    last[axis] = view.shape()[axis] - 1;
    Strides strides = view.strides();
    strides[axis] = -strides[axis];
    return {view.data(last), view.info(), strides};
}

} // namespace climg::apps
