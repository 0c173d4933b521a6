#pragma once

#include <climg/border.hpp>
#include <climg/operation.hpp>
#include <climg/per_axis.hpp>

#include <optional>

namespace climg {

/// SciPy's gaussian_filter: `Gaussian{.sigma = {1, 3, 3}}`. Integers are rounded once, at the end.
struct CLIMG_API Gaussian {
    PerAxis<Length> sigma = {}; ///< The standard deviation. 0 leaves an axis alone.
    Border border = Border::reflect;
    Scalar fill = 0;                    ///< For the constant borders.
    std::optional<PixelType> type = {}; ///< Of the result: the input's, float32 or float64.
    double truncate = 4;                ///< Where the kernel ends, in standard deviations.

    /// The limit on sigma * truncate, in pixels.
    static constexpr Index max_radius = 8192;

    operator Operation() const;
};

} // namespace climg
