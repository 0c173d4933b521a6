#pragma once

#include "core/axes.hpp"

#include <climg/image.hpp>

namespace climg {

/// The part of an image that is in memory while one tile is computed. A whole image is the window
/// with origin 0.
///
/// An input window lies on a torus, so that a tile under a wrapping border can see the far edge:
/// along z, y and x it may run past the image's end and go on at index 0. Index i of the whole
/// image is at `modulo(i - origin, whole)` in `pixels`. An output window never wraps.
///
/// Pixels are aligned, and rows are contiguous.
template <class View> struct BasicWindow {
    View pixels;
    Position origin;
    Shape whole;

    [[nodiscard]] Region region() const { return {origin, pixels.shape()}; }

    /// The part that holds a region of the whole image. The window must not wrap.
    [[nodiscard]] BasicWindow crop(const Region& part) const {
        return {pixels.crop({part.origin - origin, part.shape}), part.origin, whole};
    }
};

using InputWindow = BasicWindow<ConstImageView>;
using OutputWindow = BasicWindow<ImageView>;

} // namespace climg
