#pragma once

#include <climg/export.hpp>

#include <string>

namespace climg {

/// What lies beyond the edge of an image `a b c d`, with SciPy's names and meanings.
enum class Border {
    constant,      ///< k k | a b c d | k k, with no interpolation beyond the outer pixel centres
    nearest,       ///< a a | a b c d | d d
    reflect,       ///< b a | a b c d | d c
    mirror,        ///< c b | a b c d | c b
    wrap,          ///< In geometry the first and last pixel coincide. In filters, as grid_wrap.
    grid_constant, ///< k k | a b c d | k k, interpolating between the edge and the fill value k
    grid_wrap,     ///< c d | a b c d | a b
};

/// SciPy's name for the border, such as "grid-wrap".
CLIMG_API std::string to_string(Border border);

} // namespace climg
