#pragma once

#include "device/launch.hpp"

namespace climg::ops {

/// Copies pixels on a device, from wherever strides say that they lie.
class Mover {
public:
    Mover(const device::Tuning& tuning, PixelType stored);

    /// Fills `to`. Of `from` it takes only the buffer, the offset and the strides, which may be
    /// negative, and need not be 1 along x.
    void operator()(const device::Launcher& launch, const device::Tile& from,
                    const device::Tile& to) const;

private:
    device::Program program_;
    int area_bits_; ///< A group copies 2 to the power of this many pixels.
};

} // namespace climg::ops
