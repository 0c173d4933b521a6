#pragma once

#include <climg/operation.hpp>

#include <optional>

namespace climg {

/// What becomes of a line of pixels. The first two are exact and skip NaN.
enum class Reduction { maximum, minimum, mean, sum };

/// Reduces a spatial axis to length 1: `Project{}` is the maximum-intensity projection along z.
struct CLIMG_API Project {
    Axis axis = Axis::z;
    Reduction reduction = Reduction::maximum;
    /// Of the result: the input's, float32 or float64. Without one, a sum of integers saturates,
    /// and a notice says so.
    std::optional<PixelType> type = {};

    operator Operation() const;
};

} // namespace climg
