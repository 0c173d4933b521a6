#pragma once

#include "ops/segmentation/support.hpp"
#include "reference/flood.hpp"

namespace climg::segmentation {

/// Floods a tile in place: the host's side of flood.cl and follow.cl in cl_kernels/segmentation.
class Settler {
public:
    Settler(const Planner& planner, const reference::Flood& flood, const Node& state,
            const Node& guide);

    /// The working memory. It is a multiple of 16.
    [[nodiscard]] std::size_t scratch(const Shape& tile) const;

    /// A flood that winds through the image keeps few blocks busy for very long, and one whose
    /// waves chase each other keeps all of them busy. Either could cost the square of the image's
    /// size. So once a flood has had its fair time, the host's priority queue finishes it.
    void settle(const device::Launcher& launch, const device::Tile& state,
                const device::Tile& guide) const;

private:
    /// These return whether nothing can change any more.
    [[nodiscard]] bool relax(const device::Launcher& launch, const device::Tile& state,
                             const device::Tile& guide) const;
    [[nodiscard]] bool follow(const device::Launcher& launch, const device::Tile& labels,
                              const device::Tile& parents) const;

    reference::Flood flood_;
    device::Program program_;
    Shape block_; ///< What a group takes.
};

} // namespace climg::segmentation
