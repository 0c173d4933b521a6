#pragma once

#include "core/axes.hpp"

#include <climg/image.hpp>

#include <algorithm>

// How alike two volumes of float32 are, when one is moved by a fraction of a pixel.

namespace climg::reference {

/// Where two volumes are compared. Along the axes that move, both are read through a cubic
/// B-spline, which takes the pixels from one before a place to two after it.
struct Comparison {
    Zyx<bool> moves = {};
    Region region = {};      ///< Of the reference.
    Zyx<double> offset = {}; ///< From there to the places in the frame.
};

/// The sums, over the region, of the products of any two of these quantities.
struct Products {
    enum Quantity : std::size_t {
        reference = 0,
        reference_slope = 1, ///< Along z, and then along y and x.
        frame = 4,
        frame_slope = 5,
        one = 8,
        place = 9, ///< Along z, y and x, from the middle of the region.
        quantities = 12,
    };
    static constexpr std::size_t count = quantities * (quantities + 1) / 2;

    /// The lower triangle of their table, row by row.
    std::array<double, count> sums = {};

    [[nodiscard]] double of(std::size_t a, std::size_t b) const {
        const std::size_t row = std::max(a, b);
        return sums[row * (row + 1) / 2 + std::min(a, b)];
    }
};

Products products(const ConstImageView& reference, const ConstImageView& frame,
                  const Comparison& comparison);

/// The number of the first of the largest pixels, in C order. It is 0 if all are NaN.
Index highest_pixel(const ConstImageView& volume);

} // namespace climg::reference
