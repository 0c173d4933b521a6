#pragma once

#include <climg/shape.hpp>

#include <array>
#include <cmath>

namespace climg {

/// A row of an affine map in fixed point, as kernels without doubles evaluate it.
///
/// Nearest-neighbour jumps at every half, so it is defined by this arithmetic on the CPU path too:
/// no rounding may send a label one way on one device, and the other way on the next.
struct FixedRow {
    /// A quarter of the last bit that a coordinate keeps. It lifts a whole number or a half that
    /// rounding has left just too low, such as 5 * 0.7, back to where the user meant it.
    static constexpr std::int64_t lift = 128;

    /// Within an aligned stretch of this many pixels, a kernel only adds up `high`. So `low` counts
    /// once for each stretch, which loses less than `lift` makes up for.
    static constexpr Index stretch = 32;

    /// For z, y, x and the offset: the entry in units of 2^-32, and what is left in units of 2^-64.
    std::array<std::int64_t, 4> high = {};
    std::array<std::int64_t, 4> low = {};

    explicit FixedRow(const std::array<double, 4>& row) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            const double scaled = row[i] * 0x1p32;
            const double whole = std::floor(scaled + 0.5);
            high[i] = static_cast<std::int64_t>(whole);
            low[i] = static_cast<std::int64_t>((scaled - whole) * 0x1p32);
        }
    }

    /// The coordinate of an output pixel, with 23 bits of fraction. A double holds it exactly.
    [[nodiscard]] double at(Index z, Index y, Index x) const {
        const std::int64_t rest =
            low[0] * (z & -stretch) + low[1] * (y & -stretch) + low[2] * (x & -stretch);
        const std::int64_t place = high[0] * z + high[1] * y + high[2] * x + high[3] + (rest >> 32);
        return static_cast<double>((place + lift) >> 9) * 0x1p-23;
    }

    /// A coordinate that is given outright, rounded in the same way.
    [[nodiscard]] static double rounded(double place) {
        return std::floor((std::trunc(place * 0x1p32) + lift) / 512) * 0x1p-23;
    }

    /// `place + steps * shear`, rounded in the same way.
    [[nodiscard]] static double sheared(double place, double steps, double shear) {
        const double fixed = std::floor(shear * 0x1p32 + 0.5);
        return place + std::floor((steps * fixed + lift) / 512) * 0x1p-23;
    }
};

} // namespace climg
