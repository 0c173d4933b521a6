#pragma once

#include "core/text.hpp"

#include <climg/error.hpp>
#include <climg/per_axis.hpp>
#include <climg/shape.hpp>
#include <climg/spacing.hpp>

#include <array>
#include <optional>
#include <string_view>

namespace climg {

inline constexpr std::array all_axes{Axis::t, Axis::c, Axis::z, Axis::y, Axis::x};
inline constexpr std::array innermost_first{Axis::x, Axis::y, Axis::z, Axis::c, Axis::t};
inline constexpr std::array spatial_axes{Axis::z, Axis::y, Axis::x};

/// One value for each of `spatial_axes`.
template <class T> using Zyx = std::array<T, 3>;

constexpr char letter(Axis axis) {
    return "tczyx"[static_cast<int>(axis)];
}

/// Throws InvalidArgument for a number that is none of the five axes.
inline void check_axis(Axis axis) {
    if (axis < Axis::t || axis > Axis::x) {
        throw InvalidArgument(
            text("there is no axis number ", static_cast<int>(axis), "; expected t, c, z, y or x"));
    }
}

constexpr Index divide_up(Index value, Index divisor) {
    return (value + divisor - 1) / divisor;
}

constexpr Index round_up(Index value, Index multiple) {
    return divide_up(value, multiple) * multiple;
}

/// The remainder in [0, period), also for negative values.
constexpr Index modulo(Index value, Index period) {
    return (value % period + period) % period;
}

constexpr Position operator+(Position a, const Position& b) {
    for (const Axis axis : all_axes) {
        a[axis] += b[axis];
    }
    return a;
}

constexpr Position operator-(Position a, const Position& b) {
    for (const Axis axis : all_axes) {
        a[axis] -= b[axis];
    }
    return a;
}

inline Zyx<Index> extents(const Shape& shape) {
    return {shape.z, shape.y, shape.x};
}

inline Zyx<std::optional<double>> per_axis(const Spacing& spacing) {
    return {spacing.z, spacing.y, spacing.x};
}

/// Spreads a list over z, y and x. The axes that it does not speak of get `neutral`.
template <class T>
Zyx<T> spread(const PerAxis<T>& list, const Shape& image, Zyx<T> neutral, std::string_view name) {
    const auto& values = list.values();
    if (values.size() > 3) {
        throw InvalidArgument(
            text(name, " has ", values.size(), " values; expected one, y,x or z,y,x"));
    }
    for (std::size_t i = 0; i < 3; ++i) {
        if (values.size() == 1 && image[spatial_axes[i]] > 1) {
            neutral[i] = values.front();
        } else if (values.size() > 1 && i + values.size() >= 3) {
            neutral[i] = values[i + values.size() - 3];
        }
    }
    return neutral;
}

/// A length along one spatial axis, in pixels. Physical lengths need that axis's spacing.
double in_pixels(const Length& length, const Spacing& spacing, Axis axis, std::string_view name);

/// Throws InvalidArgument unless every known spacing is finite and positive.
void validate(const Spacing& spacing);

} // namespace climg
