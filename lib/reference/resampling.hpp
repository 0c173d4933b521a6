#pragma once

#include "core/axes.hpp"

#include <climg/border.hpp>
#include <climg/pixel.hpp>

#include <algorithm>

namespace climg {

/// Rows z, y, x of a map from (z, y, x, 1).
using AffineMap = Zyx<std::array<double, 4>>;

/// One geometric transform with its parameters checked. Beyond this and FixedRow, the CPU path
/// and the device share nothing: each works out coordinates, borders and weights for itself.
struct Resampling {
    /// SciPy pads by this much before it prefilters under `nearest` and `grid_constant`.
    static constexpr Index padding = 12;
    /// A coordinate this close to the first or last pixel centre is on it.
    static constexpr double edge_tolerance = 1e-6;
    /// No output pixel maps to a coordinate beyond this.
    static constexpr double max_coordinate = 1 << 30;

    /// From an output index to an input index, both in the whole image.
    AffineMap map = {};
    /// The spline order along each input axis. It is 0 where the map gives only whole numbers, and
    /// along averaged axes.
    Zyx<int> order = {};
    /// Whether axes of order 2 and up are turned into spline coefficients first.
    bool prefilter = true;
    /// Axes that are averaged by area: of n input and m output pixels, output i is the mean over
    /// [i n / m, (i + 1) n / m). Their row of `map` is that of the zoom, and is not needed.
    Zyx<bool> averaged = {};
    /// For deskewing. A sample at (z, y, x), after the border has mapped it into the image, reads
    /// plane k at y + (z - k) * plane_shear. Rows beyond the edge are found as a spline's taps are.
    double plane_shear = 0;
    Border border = Border::constant;
    Scalar fill = 0;

    [[nodiscard]] int highest_order() const { return std::max({order[0], order[1], order[2]}); }

    /// Whether each output pixel is a copy of one input pixel, or the fill.
    [[nodiscard]] bool is_nearest() const { return order == Zyx<int>{} && averaged == Zyx<bool>{}; }
};

} // namespace climg
