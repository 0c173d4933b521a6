#pragma once

#include <climg/operation.hpp>
#include <climg/selection.hpp>

#include <cstddef>
#include <vector>

// Operations that pick, reorder and join pixels, and one that changes their type.

namespace climg {

/// Keeps a part of each axis, such as one channel or every tenth frame. No axis is dropped: one
/// index leaves length 1. A step multiplies the voxel size. Put it first in a pipeline, and only
/// what it keeps is read.
///
///     Crop{.t = Slice{.step = 10}, .c = "DAPI", .z = Slice{5, 20}}
///
/// As in Python, a slice is cut off at the image's edge, here with a notice. One that keeps nothing
/// is an error, as is an index beyond the edge, or a name that is not that of exactly one channel.
struct CLIMG_API Crop {
    Selection t = {};
    Selection c = {};
    Selection z = {};
    Selection y = {};
    Selection x = {};

    operator Operation() const;
};

/// Reverses one axis, and changes no value. Use it to match a camera that sees the sample mirrored,
/// or a stack that was taken from the top down.
///
///     Flip{}          // Mirrors left and right.
///     Flip{Axis::t}   // Plays a time-lapse backwards.
struct CLIMG_API Flip {
    Axis axis = Axis::x;

    operator Operation() const;
};

/// Reorders axes, each with its voxel size. Use it to look at a stack from the side, or to mend a
/// file whose slices and frames were mixed up. The axes that `order` names take each other's
/// places, outermost first, and the others stay where they are.
///
///     Transpose{{Axis::y, Axis::z, Axis::x}}   // The input's y becomes the result's z.
///     Transpose{{Axis::z, Axis::t}}            // Swaps slices and frames.
struct CLIMG_API Transpose {
    std::vector<Axis> order = {Axis::x, Axis::y};

    operator Operation() const;
};

/// Joins images end to end along one axis, as when channels were saved in separate files. They must
/// have one type, and equal lengths along the other axes. Channels keep their names.
///
///     gpu.run(Concatenate{.axis = Axis::c, .images = 3}, {dapi, gfp, mcherry})
struct CLIMG_API Concatenate {
    Axis axis = Axis::c;
    std::size_t images = 2; ///< How many a run takes.

    operator Operation() const;
};

/// Changes the type of the pixels, without scaling them. For an integer type, values are rounded to
/// the nearest (halves away from zero) and clipped to its range, and NaN becomes 0. To fit 16-bit
/// values into 8 bits, use Rescale instead.
///
///     Cast{PixelType::float32} | Gaussian{.sigma = 2}
struct CLIMG_API Cast {
    PixelType type = PixelType::float32;

    operator Operation() const;
};

} // namespace climg
