#pragma once

#include "ops/registry.hpp"

#include <climg/image.hpp>

#include <array>
#include <cstdint>

// Pixels for checking results. A seed gives the same ones with every compiler and library.

namespace climg::apps {

/// Noise over the whole range of an integer type. Floats lie within 1000 of zero.
Image noise(const ImageInfo& info, std::uint64_t seed);

/// The objects of a sample. All but the first are hard to label, to flood or to measure.
enum class Pattern {
    balls,
    percolation,  ///< Noise that is just dense enough to cross the image by faces.
    dust,         ///< The same by corners.
    spiral,       ///< One long path in every other plane.
    checkerboard, ///< Every pixel has a label of its own.
    lattice,      ///< One object, which crosses every tile.
    solid,
    empty,
};
inline constexpr std::array pattern_names{"balls",        "percolation", "dust",  "spiral",
                                          "checkerboard", "lattice",     "solid", "empty"};

/// Pixels of any content. For one shape, seed and pattern, all contents have the same objects. In
/// the hard patterns, spots are flat, and with an odd seed labels are spread up to 2^32 - 1.
Image sample(ops::Sample::Content content, const ImageInfo& info, std::uint64_t seed,
             Pattern pattern = Pattern::balls);

/// What each image of a run is, given the first. The arguments must be complete. Where an
/// input lists its types, `turn` picks one.
std::vector<ImageInfo> sample_infos(const ops::Entry& entry, const ops::Arguments& arguments,
                                    const ImageInfo& first, std::size_t turn = 0);

/// Puts NaN into a stretch and a few other pixels of a float image, and both infinities too if
/// asked.
void add_non_finite(Image& image, std::uint64_t seed, bool infinities = true);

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
