#pragma once

#include <climg/border.hpp>
#include <climg/operation.hpp>
#include <climg/per_axis.hpp>

#include <optional>

namespace climg {

/// Blurs an image, as SciPy's `gaussian_filter` does. Use it to calm noise before a threshold, or
/// before looking for peaks. Details much smaller than sigma disappear. Integer pixels are rounded
/// only once, at the end.
///
///     Gaussian{.sigma = {1, 3, 3}}               // In pixels, along z, y and x.
///     Gaussian{.sigma = Length{0.5, Unit::um}}   // The same length along every axis.
///     Gaussian{.sigma = 2, .derivative = {0, 1}} // The smoothed slope along x.
struct CLIMG_API Gaussian {
    PerAxis<Length> sigma = {}; ///< The standard deviation. 0 leaves an axis alone.
    Border border = Border::reflect;
    Scalar fill = 0;                    ///< For the constant borders.
    std::optional<PixelType> type = {}; ///< Of the result: the input's, float32 or float64.
    double truncate = 4;                ///< Where the kernel ends, in standard deviations.
    /// The order of the derivative along each axis, per pixel: SciPy's `order`. With one, the
    /// result is float32 by default, unless the input is float64.
    PerAxis<Index> derivative = {};

    /// The limit on sigma * truncate, in pixels.
    static constexpr Index max_radius = 8192;
    static constexpr Index max_derivative = 32;

    operator Operation() const;
};

} // namespace climg
