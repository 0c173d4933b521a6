#pragma once

#include <climg/export.hpp>

#include <cstdint>
#include <string>

namespace climg {

using Index = std::int64_t;

/// The five axes of every image, slowest first. Filters never mix frames (t) or channels (c).
enum class Axis { t, c, z, y, x };

/// The size of an image in pixels: `Shape{.y = 1500, .x = 2000}`.
struct CLIMG_API Shape {
    Index t = 1;
    Index c = 1;
    Index z = 1;
    Index y = 1;
    Index x = 1;

    /// Limits on a valid shape: along one axis, on t * c * z, and on all pixels.
    static constexpr Index max_extent = Index{1} << 29;
    static constexpr Index max_planes = Index{1} << 30;
    static constexpr Index max_pixels = Index{1} << 50;

    /// Throws InvalidArgument if an axis is shorter than 1, or the shape is beyond a limit.
    void validate() const;

    [[nodiscard]] constexpr Index pixels() const { return t * c * z * y * x; }

    constexpr Index& operator[](Axis axis) { return this->*members[static_cast<int>(axis)]; }
    constexpr Index operator[](Axis axis) const { return this->*members[static_cast<int>(axis)]; }
    friend constexpr bool operator==(const Shape&, const Shape&) = default;

private:
    // Not a local array: GCC 12 can read one of those before it has filled it.
    static constexpr Index Shape::*members[]{&Shape::t, &Shape::c, &Shape::z, &Shape::y, &Shape::x};
};

/// The index of a pixel: `Position{.y = 3, .x = 4}`.
struct Position {
    Index t = 0;
    Index c = 0;
    Index z = 0;
    Index y = 0;
    Index x = 0;

    constexpr Index& operator[](Axis axis) { return this->*members[static_cast<int>(axis)]; }
    constexpr Index operator[](Axis axis) const { return this->*members[static_cast<int>(axis)]; }
    friend constexpr bool operator==(const Position&, const Position&) = default;

private:
    static constexpr Index Position::*members[]{&Position::t, &Position::c, &Position::z,
                                                &Position::y, &Position::x};
};

/// The distance in bytes between neighbours along each axis. It may be negative, or zero in inputs.
using Strides = Position;

/// A block of pixels within an image.
struct Region {
    Position origin = {};
    Shape shape = {};

    friend constexpr bool operator==(const Region&, const Region&) = default;
};

/// "120x160x160", without the leading axes of length 1.
CLIMG_API std::string to_string(const Shape& shape);

} // namespace climg
