#pragma once

#include "core/views.hpp"

#include <algorithm>
#include <span>

namespace climg::reference {

/// Fewer pixels are not worth a thread, where each takes only a few operations.
inline constexpr Index pixels_per_thread = Index{1} << 18;

/// Calls `visit(at, pixels)` for the parts of rows that make up the pixels `begin` to `end` of an
/// image, counted in C order.
template <class T, class Visit>
void for_each_span(const ConstImageView& image, Index begin, Index end, Visit visit) {
    const Shape& shape = image.shape();
    while (begin < end) {
        Position at = row_position(shape, begin / shape.x);
        at.x = begin % shape.x;
        const Index count = std::min(shape.x - at.x, end - begin);
        visit(at, std::span(reinterpret_cast<const T*>(image.data(at)),
                            static_cast<std::size_t>(count)));
        begin += count;
    }
}

} // namespace climg::reference
