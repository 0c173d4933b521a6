#pragma once

#include "core/window.hpp"

// The two ends of a rolling ball, which itself is an opening with a structure. It rolls under a
// *landscape*: the image smoothed and shrunk, upside down if its background is light, and with a
// margin of NaN along y and x. A landscape is float32 or float64, and the work is done in its type.

namespace climg {

/// A rolling ball with its parameters checked.
struct Rolling {
    Index factor = 1; ///< By which the landscape is smaller: 1, 2, 4 or 8.
    Index margin = 0;
    bool light = false;
    bool smooths = true;
    bool gives_background = false;
};

} // namespace climg

namespace climg::reference {

/// Each pixel of the landscape is the least of a square of the image. The image's window must hold
/// those squares and one pixel around them.
void shrink_to_landscape(const Rolling& rolling, const InputWindow& image,
                         const OutputWindow& landscape);

/// Enlarges the opened landscape to the background, and subtracts that from the image.
void subtract_landscape(const Rolling& rolling, const InputWindow& image, const InputWindow& opened,
                        const OutputWindow& output);

/// An upper bound on the bytes that either allocates, given a window of the image.
std::size_t rolling_scratch(const Shape& image);

} // namespace climg::reference
