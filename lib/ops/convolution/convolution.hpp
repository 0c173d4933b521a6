#pragma once

#include "engine/recipe.hpp"
#include "reference/stencil.hpp"

namespace climg::ops {

/// Weighted sums along some spatial axes, each of the results of the one before.
struct Convolution {
    struct Sum {
        Axis axis = Axis::x;
        std::vector<double> weights = {}; ///< From the lowest offset to the highest.
        Index shift = 0;                  ///< The offset of the weight at index size / 2.
    };

    std::vector<Sum> sums = {};
    /// constant, nearest, reflect, mirror or grid_wrap.
    Border border = Border::reflect;
    Scalar fill = 0;
    /// Each of those axes is first extended by this much at each end, and stays that long. Beyond
    /// that, `padded_border` continues it, which is reflect or mirror. Not on the CPU path.
    Index padding = 0;
    Border padded_border = Border::mirror;
    /// From Planner::real(). For exact sums of whole weights it is int32 or int64, as `output` is.
    PixelType real = PixelType::float32;
    PixelType output = PixelType::float32;
    /// Whether a device that can may round each product and sum once, and not twice.
    bool may_fuse = true;
    /// Whether the result is about as bright as the input, whose display ranges then still suit it.
    bool keeps_scale = true;
};

/// Adds as few steps as the device allows. Without sums, it returns the input.
const engine::Node& add_convolution(engine::Planner& planner, const Convolution& convolution,
                                    const engine::Node& input);

/// One weighted sum over a whole box, in place of the convolution's own sums. It skips weights of
/// 0.
const engine::Node& add_convolution(engine::Planner& planner, const Convolution& convolution,
                                    const Stencil& stencil, const engine::Node& input);

/// The type of a result that may be negative: the float that is asked for, or else float32 unless
/// the input is float64. Throws InvalidArgument if an integer is asked for.
PixelType signed_type(PixelType input, std::optional<PixelType> asked);

/// The type in which sums that need not be reproducible are taken.
PixelType real_for(engine::Planner& planner, PixelType input, PixelType output);

/// The sampled Gaussian, cut off and normalised as SciPy does.
std::vector<double> gaussian_weights(double sigma, double truncate);

/// A Gaussian to float32 that gives the same bits on every device and on the CPU path. Work that
/// goes on to compare pixels needs that, or labels would depend on the device.
Operation reproducible_gaussian(PerAxis<Length> sigma);

} // namespace climg::ops
