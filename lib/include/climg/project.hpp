#pragma once

#include <climg/operation.hpp>

#include <optional>

namespace climg {

/// What becomes of a line of pixels. The first two are exact and skip NaN. `std` is the standard
/// deviation, over n.
enum class Reduction { maximum, minimum, mean, sum, std };

/// Reduces an axis to length 1, by combining the pixels along it. Use it to see a whole stack in
/// one picture, or to average the frames of a time-lapse.
///
///     Project{}                          // The maximum-intensity projection along z.
///     Project{Axis::t, Reduction::std}   // Shows what changes over time.
struct CLIMG_API Project {
    Axis axis = Axis::z;
    Reduction reduction = Reduction::maximum;
    /// Of the result: the input's, float32 or float64. Without one, a sum of integers saturates,
    /// and a notice says so, while their standard deviation is float32.
    std::optional<PixelType> type = {};

    operator Operation() const;
};

} // namespace climg
