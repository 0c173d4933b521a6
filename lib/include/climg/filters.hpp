#pragma once

#include <climg/border.hpp>
#include <climg/footprint.hpp>
#include <climg/operation.hpp>
#include <climg/weights.hpp>

#include <optional>

namespace climg {

/// Replaces each pixel by a percentile of the values under a footprint, as SciPy's
/// `percentile_filter` does. Of n values in rising order, it takes number n * percent / 100,
/// rounded down and counted from 0. NaN is skipped, and the result is exact. A low percentile under
/// a large footprint estimates the background, and minds noise much less than Minimum does.
///
///     Percentile{.percent = 10, .footprint = ball({0, 25, 25})}
struct CLIMG_API Percentile {
    double percent = 50; ///< From 0 to 100.
    Footprint footprint = box(1);
    Border border = Border::reflect;
    Scalar fill = 0; ///< For the constant borders. The pixel type must be able to hold it.
    /// SciPy's: moves the centre of the footprint to size / 2 + origin.
    PerAxis<Index> origin = {};

    /// Limits on the box around the footprint: its pixels, and each of its sides.
    static constexpr Index max_pixels = 150'000;
    static constexpr Index max_side = 4095;

    operator Operation() const;
};

/// Replaces each pixel by the middle one of the values under a footprint, as SciPy's
/// `median_filter` does. It removes hot pixels and speckle, and keeps edges sharp. It is the
/// Percentile of 50, so of an even number of values it takes the greater of the middle two.
///
///     Median{.footprint = box(1)}   // 3x3, or 3x3x3 in a volume.
struct CLIMG_API Median {
    Footprint footprint = box(1);
    Border border = Border::reflect;
    Scalar fill = 0;
    PerAxis<Index> origin = {};

    operator Operation() const;
};

/// Replaces each pixel by the mean of the values under a footprint. With a box this is SciPy's
/// `uniform_filter`. Integers are summed exactly and rounded once, and a NaN spoils only the pixels
/// whose footprint holds it. Use it for a local brightness to compare each pixel with.
///
///     Mean{.footprint = ball(5), .type = PixelType::float32}
struct CLIMG_API Mean {
    Footprint footprint = box(1);
    Border border = Border::reflect;
    Scalar fill = 0; ///< An integer result must be able to hold it.
    PerAxis<Index> origin = {};
    std::optional<PixelType> type = {}; ///< Of the result: the input's, float32 or float64.

    /// Limits: on each side of a box, and on its pixels. Any other footprint must fit in
    /// Weights::max_count.
    static constexpr Index max_side = 16385;
    static constexpr Index max_pixels = Index{1} << 30;

    operator Operation() const;
};

/// Replaces each pixel by a weighted sum of its neighbours, as SciPy's `convolve` does. Use it for
/// a filter of your own, or to blur with a measured point spread function. Weights are used as they
/// are, and not scaled to a sum of 1. A weight of 0 skips its pixel, even if that is NaN.
///
///     Convolve{.weights = {{0, -1, 0}, {-1, 5, -1}, {0, -1, 0}}}   // Sharpens each slice.
struct CLIMG_API Convolve {
    Weights weights = {};
    /// A convolution mirrors the weights. This lays them over the image as they are written.
    bool correlate = false;
    Border border = Border::reflect;
    Scalar fill = 0;
    /// SciPy's: moves the centre of the weights to size / 2 + origin.
    PerAxis<Index> origin = {};
    /// Of the result, which may have any. By default it is the input's, but float32 in place of an
    /// integer type if a weight is negative.
    std::optional<PixelType> type = {};

    operator Operation() const;
};

/// Adds up the second derivatives along all spatial axes. Without a sigma this is SciPy's
/// `laplace`, and with one it is `gaussian_laplace`. A bright spot whose radius is about 1.5 sigma
/// becomes a deep minimum, which makes this the usual way to find spots. Derivatives are per pixel.
///
///     Laplace{.sigma = 2} | -input() | Maxima{.prominence = 5}
struct CLIMG_API Laplace {
    PerAxis<Length> sigma = {}; ///< 0 leaves an axis out, unless all are 0.
    Border border = Border::reflect;
    Scalar fill = 0;
    /// Of the result: float32 or float64. By default it is float32, unless the input is float64.
    std::optional<PixelType> type = {};
    double truncate = 4; ///< As in Gaussian.

    operator Operation() const;
};

/// Finds edges. The result is the length of the gradient, whose part along each axis is SciPy's
/// `sobel`. It is not scaled: a step of 1 gives 4 in a plane, and 16 in a volume.
///
///     Gaussian{.sigma = 1} | Sobel{}
struct CLIMG_API Sobel {
    Border border = Border::reflect;
    Scalar fill = 0;
    std::optional<PixelType> type = {}; ///< As in Laplace.

    operator Operation() const;
};

/// Subtracts a wide Gaussian blur from a narrow one, as scikit-image's `difference_of_gaussians`
/// does. That removes both the noise and the background, and leaves details between the two sizes.
///
///     DifferenceOfGaussians{.sigma = 1, .wide_sigma = 10}
struct CLIMG_API DifferenceOfGaussians {
    PerAxis<Length> sigma = {};
    PerAxis<Length> wide_sigma = {}; ///< No less than `sigma`. By default it is 1.6 times that.
    Border border = Border::reflect;
    Scalar fill = 0;
    std::optional<PixelType> type = {}; ///< As in Laplace.
    double truncate = 4;                ///< As in Gaussian.

    operator Operation() const;
};

} // namespace climg
