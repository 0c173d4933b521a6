#pragma once

#include "core/window.hpp"

#include <cstdint>
#include <span>

namespace climg::reference {

/// One pass of a distance transform. A *cost* is a squared distance, as a whole number. Along one
/// axis, the pass finds for each pixel p the q with the least cost[q] + weight * (p - q)², and the
/// lowest such q on a tie.
struct NearestPass {
    /// The numbers are those of cl_kernels/segmentation/nearest.cl.
    enum class Holds {
        costs,
        zeros,  ///< Only as the input: the cost is 0 at its zeros, and `nowhere` elsewhere.
        labels, ///< As the input, the opposite. As the result, a second input's uint32 at q, or 0.
        roots,  ///< Only as the result: float32 distances, which are infinite for `nowhere`.
    };

    Axis axis = Axis::x;
    std::uint64_t weight = 1;
    Holds input = Holds::costs;
    Holds result = Holds::costs;
    PixelType cost_type = PixelType::uint32;
    std::uint64_t nowhere = 0; ///< The cost where there is nothing to be near to.
    std::uint64_t limit = 0;   ///< Higher costs become `nowhere`.
    float unit = 1;            ///< The distance that has a cost of 1.
};

/// The inputs have one window, which is the output's except along the axis.
void find_nearest(const NearestPass& pass, std::span<const InputWindow> inputs,
                  const OutputWindow& output);

/// An upper bound on the bytes that it allocates.
std::size_t nearest_scratch(Axis axis, const Shape& input);

} // namespace climg::reference
