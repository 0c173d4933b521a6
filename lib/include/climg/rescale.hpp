#pragma once

#include <climg/operation.hpp>

#include <optional>
#include <vector>

namespace climg {

/// Stretches a range of intensities over the whole range of an integer type, or over 0 to 1 for a
/// float, and clips what lies beyond. Use it to make 8-bit images for display, or to normalise.
///
///     gpu.run(Rescale{.percentiles = {0.1, 99.9}, .type = PixelType::uint8}, image);
///
/// Each channel has one range for all of its frames, so a time-lapse does not flicker. Unless one
/// of the first two members says otherwise, it is from the least to the greatest finite pixel.
struct CLIMG_API Rescale {
    std::vector<double> percentiles = {}; ///< Low and high, among the finite pixels.
    std::vector<double> range = {};       ///< Low and high, as intensities.
    std::optional<PixelType> type = {};   ///< Of the result, if not the input's.

    operator Operation() const;
};

} // namespace climg
