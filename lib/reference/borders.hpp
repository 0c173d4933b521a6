#pragma once

#include <climg/border.hpp>
#include <climg/shape.hpp>

// Which pixel stands at an index beyond the edge of an image.

namespace climg::reference {

/// In place of an index: the fill value.
inline constexpr Index no_pixel = -1;

/// After how many pixels an axis repeats itself, or 0 if it does not. `wrap` counts as `grid_wrap`.
Index period(Border border, Index length);

/// The pixel of an axis that the border puts at `index`, or `no_pixel`.
Index fold(Index index, Index length, Border border);

} // namespace climg::reference
