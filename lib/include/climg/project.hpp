#pragma once

#include <climg/operation.hpp>

#include <optional>

namespace climg {

/// What becomes of a line of pixels. The first two are exact and skip NaN. `std` is the standard
/// deviation, over n.
enum class Reduction { maximum, minimum, mean, sum, std };

/// Reduces an axis to length 1: `Project{}` is the maximum-intensity projection along z, and
/// `Project{Axis::t, Reduction::std}` shows what changes in a time-lapse.
struct CLIMG_API Project {
    Axis axis = Axis::z;
    Reduction reduction = Reduction::maximum;
    /// Of the result: the input's, float32 or float64. Without one, a sum of integers saturates,
    /// and a notice says so, while their standard deviation is float32.
    std::optional<PixelType> type = {};

    operator Operation() const;
};

} // namespace climg
