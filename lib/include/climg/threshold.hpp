#pragma once

#include <climg/operation.hpp>

#include <optional>

namespace climg {

/// How a level is chosen from the histogram. The methods are scikit-image's.
enum class ThresholdMethod {
    otsu,     ///< Best separates two classes. It suits objects that fill a fair part of the image.
    li,       ///< Least cross-entropy. It keeps more of the dim objects.
    triangle, ///< The foot of the highest peak. It suits sparse objects on an even background.
    yen,      ///< Greatest entropic correlation.
    isodata,  ///< Halfway between the means of the two classes.
};

/// Separates bright objects from their background. The result is the mask `image > level`, as
/// uint8 0 or 1. Each frame and channel gets a level of its own.
///
///     const Image mask = gpu.run(Gaussian{.sigma = 2} | Threshold{}, image);
///
/// NaN is background, and takes no part in the choice. A frame of nothing but NaN has no level,
/// and the run throws InvalidArgument.
struct CLIMG_API Threshold {
    ThresholdMethod method = ThresholdMethod::otsu;
    std::optional<Scalar> level = {}; ///< Used for all pixels, in place of a method.

    operator Operation() const;
};

/// The levels that Threshold would use, as a table with a row for each frame and channel. The
/// column `level` holds int64 for integer pixels, or uint64 for that type. For floats, and for Li's
/// method, it holds doubles.
///
///     const Table table = gpu.measure(ThresholdLevel{ThresholdMethod::triangle}, image);
struct CLIMG_API ThresholdLevel {
    ThresholdMethod method = ThresholdMethod::otsu;

    operator Operation() const;
};

} // namespace climg
