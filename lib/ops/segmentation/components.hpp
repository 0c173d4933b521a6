#pragma once

#include "engine/step.hpp"
#include "reference/label.hpp"

// The host's side of cl_kernels/segmentation/label.cl.

namespace climg::segmentation {

/// Labels the connected objects in each volume of a tile, as if that were the whole image.
class Components {
public:
    Components(const device::Tuning& tuning, const reference::Labelling& labelling, PixelType input,
               PixelType output);

    /// Whether a volume of this shape has few enough runs for the kernels to number.
    static bool can_label(const Shape& tile);
    /// The working memory, on any device. It is a multiple of 16.
    static std::size_t scratch(const Shape& tile);

    /// Writes the part of the input's window that `output` holds. An object gets its entry in the
    /// table, if there is one. Otherwise labels get its number, and masks whether it is not the
    /// first.
    void run(const device::Launcher& launch, const device::Tile& input, const device::Tile& output,
             const std::vector<std::uint32_t>& table = {}) const;

private:
    device::Program program_;
    reference::Links links_;
};

} // namespace climg::segmentation
