#include "reference/borders.hpp"

#include "core/axes.hpp"
#include "core/border.hpp"

#include <algorithm>

namespace climg::reference {

Index period(Border border, Index length) {
    switch (border) {
    case Border::reflect: return 2 * length;
    case Border::mirror: return std::max<Index>(2 * length - 2, 1);
    case Border::wrap:
    case Border::grid_wrap: return length;
    default: return 0;
    }
}

Index fold(Index index, Index length, Border border) {
    if (index >= 0 && index < length) {
        return index;
    }
    const Index repeat = period(border, length);
    if (repeat == 0) {
        return uses_fill(border) ? no_pixel : std::clamp<Index>(index, 0, length - 1);
    }
    const Index phase = modulo(index, repeat);
    return phase < length ? phase : repeat - phase - (border == Border::reflect ? 1 : 0);
}

} // namespace climg::reference
