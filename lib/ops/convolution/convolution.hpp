#pragma once

#include "engine/recipe.hpp"

namespace climg::ops {

/// Weighted sums along some spatial axes, each of the results of the one before.
struct Convolution {
    struct Sum {
        Axis axis = Axis::x;
        /// An odd number of them, from the lowest offset to the highest.
        std::vector<double> weights = {};
    };

    std::vector<Sum> sums = {};
    /// constant, nearest, reflect, mirror or grid_wrap.
    Border border = Border::reflect;
    Scalar fill = 0;
    /// Each of those axes is first extended by this much at each end, and stays that long. Beyond
    /// that, `padded_border` continues it, which is reflect or mirror. Not on the CPU path.
    Index padding = 0;
    Border padded_border = Border::mirror;
    PixelType real = PixelType::float32; ///< From Planner::real().
    PixelType output = PixelType::float32;
    /// Whether a device that can may round each product and sum once, and not twice.
    bool may_fuse = true;
};

/// Adds as few steps as the device allows. Without sums, it returns the input.
const engine::Node& add_convolution(engine::Planner& planner, const Convolution& convolution,
                                    const engine::Node& input);

/// A Gaussian to float32 that gives the same bits on every device and on the CPU path. Work that
/// goes on to compare pixels needs that, or labels would depend on the device.
Operation reproducible_gaussian(PerAxis<Length> sigma);

} // namespace climg::ops
