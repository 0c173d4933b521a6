#pragma once

#include <climg/border.hpp>

#include <array>

namespace climg {

inline constexpr std::array all_borders{Border::constant, Border::nearest, Border::reflect,
                                        Border::mirror,   Border::wrap,    Border::grid_constant,
                                        Border::grid_wrap};

constexpr bool uses_fill(Border border) {
    return border == Border::constant || border == Border::grid_constant;
}

/// The border as filters see it: constant, nearest, reflect, mirror or grid_wrap.
/// Throws InvalidArgument if there is no such border.
Border filter_border(Border border);

} // namespace climg
