#pragma once

#include "core/window.hpp"
#include "reference/keys.hpp"

#include <vector>

// Walking through a volume pixel by pixel, and looking at the pixels that touch each.

namespace climg::reference {

/// Neighbours are numbered in C order through a cube of 3x3x3, in which this is the middle.
inline constexpr int itself = 13;

struct Neighbour {
    int number = itself;
    Position step = {};
};

/// Those that differ along at most `connectivity` axes, in order.
std::vector<Neighbour> neighbours(int connectivity, const Shape& image);

inline bool holds(const Shape& shape, const Position& at) {
    return at.z >= 0 && at.z < shape.z && at.y >= 0 && at.y < shape.y && at.x >= 0 &&
           at.x < shape.x;
}

/// The number of a pixel within its volume, in C order.
inline Index index_of(const Shape& shape, const Position& at) {
    return (at.z * shape.y + at.y) * shape.x + at.x;
}

/// Calls `visit(at)` for every pixel of one volume, in C order.
template <class Visit> void for_each_voxel(const Shape& shape, Visit visit) {
    for (Position at; at.z < shape.z; ++at.z) {
        for (at.y = 0; at.y < shape.y; ++at.y) {
            for (at.x = 0; at.x < shape.x; ++at.x) {
                visit(at);
            }
        }
    }
}

template <class T, class Byte>
auto& pixel_at(const BasicImageView<Byte>& view, const Position& at) {
    return *reinterpret_cast<std::conditional_t<std::is_const_v<Byte>, const T, T>*>(view.data(at));
}

/// Pixels of any type as keys in which -0 equals 0, and every NaN equals every other and is last.
struct Ranks {
    static constexpr Key nan = std::numeric_limits<Key>::max();

    /// With `reversed`, the greatest number comes first.
    explicit Ranks(PixelType type, bool reversed = false);

    Key (*read)(const std::byte* pixel) = nullptr;
    void (*write)(std::byte* pixel, Key rank) = nullptr;
    Key zero = 0;
};

} // namespace climg::reference
