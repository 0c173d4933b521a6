#include "ops/arrangement/mover.hpp"

#include "core/pixel.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace climg::ops {
namespace {

/// One axis of a copy, or several that run on from each other in both buffers.
struct Course {
    Index length = 1;
    Index from = 0;
    Index to = 0;
};

/// Densest in the output first. Axes of length 1 are left out, and the end is padded with them.
using Courses = std::array<Course, 5>;

Courses join_axes(const device::Tile& from, const device::Tile& to) {
    Courses courses;
    std::size_t count = 0;
    for (const Axis axis : innermost_first) {
        const Course next{to.shape()[axis], from.strides[axis], to.strides[axis]};
        if (next.length == 1) {
            continue;
        }
        if (Course& last = courses[std::max<std::size_t>(count, 1) - 1];
            next.from == last.length * last.from && next.to == last.length * last.to) {
            last.length *= next.length;
        } else {
            courses[count++] = next;
        }
    }
    return courses;
}

/// The power of two that holds a length.
int bits_for(Index length) {
    return std::countr_zero(std::bit_ceil(static_cast<std::uint64_t>(length)));
}

/// The width of a block of whole or partial rows, as a power of two. Rows of 1,100 pixels would
/// leave nearly half of a block of 2,048 idle, so a GPU takes narrower pieces of more rows.
int row_bits(const Courses& courses, int area_bits, int group) {
    const auto blocks = [&](int bits) {
        return divide_up(courses[0].length, Index{1} << bits) *
               divide_up(courses[1].length, Index{1} << (area_bits - bits));
    };
    int best = std::min(bits_for(courses[0].length), area_bits);
    for (int bits = best - 1; group > 1 && bits >= bits_for(group); --bits) {
        best = blocks(bits) < blocks(best) ? bits : best;
    }
    return best;
}

/// The width of a block that is as square as the lengths allow.
int square_bits(const Courses& courses, int area_bits) {
    const int height = std::min(bits_for(courses[1].length), area_bits / 2);
    return std::min(bits_for(courses[0].length), area_bits - height);
}

/// On a GPU, enough loads in flight to saturate memory, in a block that local memory holds.
int block_area_bits(const device::Tuning& tuning, std::size_t pixel_bytes) {
    if (tuning.group == 1) {
        return 14;
    }
    return bits_for(tuning.group) + (pixel_bytes <= 2 ? 4 : pixel_bytes == 4 ? 3 : 2);
}

} // namespace

Mover::Mover(const device::Tuning& tuning, PixelType stored)
    : program_("arrangement/move.cl", std::min(tuning.group, 128)),
      area_bits_(block_area_bits(tuning, size_of(stored))) {
    program_.define("PIXEL", bits_of(stored)).define("AREA_BITS", area_bits_);
}

void Mover::operator()(const device::Launcher& launch, const device::Tile& from,
                       const device::Tile& to) const {
    Courses courses = join_axes(from, to);
    const auto densest = std::min_element(courses.begin(), courses.end(), [](Course a, Course b) {
        return a.length > 1 && (b.length == 1 || std::abs(a.from) < std::abs(b.from));
    });
    const bool transposes = densest != courses.begin();
    if (transposes) {
        std::rotate(courses.begin() + 1, densest, densest + 1);
    }
    const int width = transposes ? square_bits(courses, area_bits_)
                                 : row_bits(courses, area_bits_, program_.group());
    const int height = area_bits_ - width;

    const auto& [columns, rows, a, b, c] = courses;
    const device::Groups groups{.count = {a.length * b.length * c.length,
                                          divide_up(rows.length, Index{1} << height),
                                          divide_up(columns.length, Index{1} << width)},
                                .work = 4 * static_cast<double>(Index{1} << area_bits_)};
    launch(program_, transposes ? "transpose" : "move", groups,
           {std::array<std::int32_t, 2>{width, height},
            std::array{columns.length, rows.length, a.length, b.length},
            std::array<Index, 8>{columns.from, rows.from, a.from, b.from, c.from, from.offset},
            std::array<Index, 8>{columns.to, rows.to, a.to, b.to, c.to, to.offset}, *from.buffer,
            *to.buffer});
}

} // namespace climg::ops
