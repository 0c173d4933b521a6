#include "engine/reach.hpp"

#include <algorithm>

namespace climg::engine {
namespace {

void set(Region& window, Axis axis, Index origin, Index size, Index length) {
    window.origin[axis] = size >= length ? 0 : origin;
    window.shape[axis] = std::min(size, length);
}

} // namespace

void reach(Region& window, Axis axis, Index first, Index last, Index length, Border border) {
    if (border == Border::wrap || border == Border::grid_wrap) {
        set(window, axis, modulo(first, length), last - first + 1, length);
        return;
    }
    if ((border == Border::reflect || border == Border::mirror) && length > 1) {
        // The index is a triangle wave, so its extremes are at the ends and the turning points.
        const Index period = border == Border::reflect ? 2 * length : 2 * length - 2;
        const auto fold = [&](Index index) {
            index = modulo(index, period);
            return index < length ? index : period - index - (border == Border::reflect ? 1 : 0);
        };
        const auto passes = [&](Index turn) {
            return modulo(turn - first, period) <= last - first;
        };
        const Index low = passes(0) ? 0 : std::min(fold(first), fold(last));
        const Index high = passes(length - 1) ? length - 1 : std::max(fold(first), fold(last));
        set(window, axis, low, high - low + 1, length);
        return;
    }
    const Index low = std::clamp<Index>(first, 0, length - 1);
    set(window, axis, low, std::clamp<Index>(last, 0, length - 1) - low + 1, length);
}

Region reach(const Region& output, const Zyx<Index>& first, const Zyx<Index>& last,
             const Shape& whole, Border border) {
    Region window = output;
    for (std::size_t i = 0; i < 3; ++i) {
        const Axis axis = spatial_axes[i];
        reach(window, axis, output.origin[axis] + first[i],
              output.origin[axis] + output.shape[axis] - 1 + last[i], whole[axis], border);
    }
    return window;
}

Region hull(const Region& a, const Region& b, const Shape& whole) {
    Region window;
    for (const Axis axis : {Axis::t, Axis::c}) {
        const Index end = std::max(a.origin[axis] + a.shape[axis], b.origin[axis] + b.shape[axis]);
        window.origin[axis] = std::min(a.origin[axis], b.origin[axis]);
        window.shape[axis] = end - window.origin[axis];
    }
    for (const Axis axis : spatial_axes) {
        const auto size_from = [&](const Region& start, const Region& other) {
            const Index gap = modulo(other.origin[axis] - start.origin[axis], whole[axis]);
            return std::max(start.shape[axis], gap + other.shape[axis]);
        };
        const Index from_a = size_from(a, b);
        const Index from_b = size_from(b, a);
        set(window, axis, (from_a <= from_b ? a : b).origin[axis], std::min(from_a, from_b),
            whole[axis]);
    }
    return window;
}

std::vector<Region> pieces(const Region& window, const Shape& whole) {
    std::vector<Region> regions{window};
    for (const Axis axis : spatial_axes) {
        const Index excess = window.origin[axis] + window.shape[axis] - whole[axis];
        for (std::size_t i = 0, count = regions.size(); excess > 0 && i < count; ++i) {
            Region wrapped = regions[i];
            wrapped.origin[axis] = 0;
            wrapped.shape[axis] = excess;
            regions[i].shape[axis] -= excess;
            regions.push_back(wrapped);
        }
    }
    return regions;
}

} // namespace climg::engine
