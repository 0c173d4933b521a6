#pragma once

#include <climg/context.hpp>

#include <vector>

// The images of workloads whose time depends on what the pixels show. They are made as those of
// tests/benchmarks/masks.py are, but from other random numbers.

namespace climg::bench {

enum class Picture {
    spots,   ///< uint16 hills of about 400 counts on a level of 1000, under noise of 60.
    blobs,   ///< The mask of their tops, which are 11% of the pixels.
    labels,  ///< Those of the blobs.
    basins,  ///< The blobs' negated distance.
    markers, ///< The labelled maxima of that distance.
    speckle, ///< A mask of half of the pixels, at random.
    spiral,
    solid,
    pierced, ///< Solid, but for one pixel.
};

PixelType type_of(Picture picture);

Image make_picture(Picture picture, const Shape& shape, const Context& context);

} // namespace climg::bench
