#pragma once

#include "core/axes.hpp"

#include <climg/border.hpp>

#include <vector>

// Which pixels a tile needs. Windows lie on a torus: see core/window.hpp.

namespace climg::engine {

/// Sets one axis of `window` to hold the pixels that the indices `first` to `last` stand for, in
/// an image of `length` with this border. It always holds at least one.
void reach(Region& window, Axis axis, Index first, Index last, Index length, Border border);

/// What a filter needs for `output`, if it looks at the offsets from `first` to `last`.
Region reach(const Region& output, const Zyx<Index>& first, const Zyx<Index>& last,
             const Shape& whole, Border border);

/// The smallest window that holds two others. Like any window, it never wraps along t or c.
Region hull(const Region& a, const Region& b, const Shape& whole);

/// A window cut into regions that do not wrap: one, or at most eight.
std::vector<Region> pieces(const Region& window, const Shape& whole);

} // namespace climg::engine
