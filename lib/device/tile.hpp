#pragma once

#include "core/axes.hpp"
#include "device/buffer.hpp"

#include <climg/pixel.hpp>

namespace climg::device {

/// A window of an image (see core/window.hpp) in a buffer. Offsets and strides count pixels.
/// Kernels see its frames and channels as one run of volumes.
struct Tile {
    const Buffer* buffer = nullptr;
    PixelType type = PixelType::uint8;
    Index offset = 0;
    Position strides = {}; ///< Along x it is 1.
    Region window = {};
    Shape whole = {};

    [[nodiscard]] const Shape& shape() const { return window.shape; }
    [[nodiscard]] Index volumes() const { return shape().t * shape().c; }

    /// The part that holds `region`. It keeps all of an axis where that part would come in two.
    /// A part of no pixels has no buffer.
    [[nodiscard]] Tile crop(const Region& region) const {
        if (region.shape.pixels() == 0) {
            return {.window = region};
        }
        Tile part = *this;
        for (const Axis axis : all_axes) {
            const Index start = modulo(region.origin[axis] - window.origin[axis], whole[axis]);
            if (start + region.shape[axis] <= window.shape[axis]) {
                part.offset += start * strides[axis];
                part.window.origin[axis] = region.origin[axis];
                part.window.shape[axis] = region.shape[axis];
            }
        }
        return part;
    }

    /// The window grown backwards until it starts on a multiple of `block`. Only for cover().
    [[nodiscard]] Tile aligned(const Zyx<Index>& block) const {
        Tile grown = *this;
        for (std::size_t i = 0; i < 3; ++i) {
            const Index excess = window.origin[spatial_axes[i]] % block[i];
            grown.window.origin[spatial_axes[i]] -= excess;
            grown.window.shape[spatial_axes[i]] += excess;
        }
        return grown;
    }

    /// The same pixels with z and y exchanged if `swap`, so that one kernel serves both axes.
    [[nodiscard]] Tile transposed(bool swap) const {
        Tile other = *this;
        if (swap) {
            std::swap(other.strides.z, other.strides.y);
            std::swap(other.window.origin.z, other.window.origin.y);
            std::swap(other.window.shape.z, other.window.shape.y);
            std::swap(other.whole.z, other.whole.y);
        }
        return other;
    }
};

} // namespace climg::device
