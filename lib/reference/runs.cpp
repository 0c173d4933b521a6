#include "reference/runs.hpp"

#include "reference/borders.hpp"

#include <algorithm>
#include <cmath>

namespace climg::reference {
namespace {

/// The offsets of elements [begin, end) of the bounding box along one axis.
Stretch offsets(const Extremum& filter, std::size_t axis, Index begin, Index end) {
    const Index centre = filter.centre[axis];
    return {.first = filter.mirrored ? centre - (end - 1) : begin - centre, .length = end - begin};
}

/// Offsets that meet the same pixels from everywhere on the axis, and start within one period.
Stretch shorten(Stretch stretch, Index length, Border border) {
    if (const Index repeat = period(border, length); repeat > 0) {
        return {.first = stretch.first % repeat, .length = std::min(stretch.length, repeat)};
    }
    const Index first = std::clamp(stretch.first, -length, length);
    const Index last = std::clamp(stretch.first + stretch.length - 1, -length, length);
    return {.first = first, .length = last - first + 1};
}

/// One axis's term in the equation of a ball.
double term(Index offset, double radius) {
    const double ratio = offset == 0 ? 0 : static_cast<double>(offset) / radius;
    return ratio * ratio;
}

/// How far a row of a ball reaches to either side, or -1 if it is empty.
Index half_width(const Extremum& ball, Index z, Index y) {
    const double across =
        term(z - ball.size[0] / 2, ball.radius[0]) + term(y - ball.size[1] / 2, ball.radius[1]);
    Index inside = -1;
    Index outside = ball.size[2] / 2 + 1;
    while (outside - inside > 1) {
        const Index middle = (inside + outside) / 2;
        (across + term(middle, ball.radius[2]) <= 1 + 1e-9 ? inside : outside) = middle;
    }
    return inside;
}

} // namespace

Zyx<Stretch> bounds(const Extremum& filter, const Shape& image) {
    Zyx<Stretch> result;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const Stretch all = offsets(filter, axis, 0, filter.size[axis]);
        const Index length = extents(image)[axis];
        const Index repeat = period(filter.border, length);
        if (filter.form == Extremum::Form::box || repeat == 0) {
            result[axis] = shorten(all, length, filter.border);
        } else {
            // Each run is shortened by itself: it starts within a period, and lasts one at most.
            const Index first = std::max(std::min<Index>(all.first, 0), 1 - repeat);
            const Index last = std::clamp<Index>(
                all.first + all.length - 1, all.first > -repeat ? 0 : repeat - 1, 2 * repeat - 2);
            result[axis] = {.first = first, .length = last - first + 1};
        }
    }
    return result;
}

std::size_t most_runs(const Extremum& filter) {
    const Index in_a_row = filter.form == Extremum::Form::mask ? divide_up(filter.size[2], 2) : 1;
    return static_cast<std::size_t>(filter.size[0] * filter.size[1] * in_a_row);
}

std::vector<Run> runs(const Extremum& filter, const Shape& image) {
    std::vector<Run> result;
    result.reserve(most_runs(filter));
    const auto add = [&](Index z, Index y, Index begin, Index end) {
        const auto along = [&](std::size_t axis, Index from, Index to) {
            return shorten(offsets(filter, axis, from, to), extents(image)[axis], filter.border);
        };
        const Stretch x = along(2, begin, end);
        result.push_back({.length = static_cast<std::int32_t>(x.length),
                          .z = static_cast<std::int32_t>(along(0, z, z + 1).first),
                          .y = static_cast<std::int32_t>(along(1, y, y + 1).first),
                          .x = static_cast<std::int32_t>(x.first)});
    };

    const auto [depth, height, width] = filter.size;
    for (Index z = 0; z < depth; ++z) {
        for (Index y = 0; y < height; ++y) {
            if (filter.form == Extremum::Form::ball) {
                if (const Index half = half_width(filter, z, y); half >= 0) {
                    add(z, y, width / 2 - half, width / 2 + half + 1);
                }
                continue;
            }
            const auto* row = filter.mask->pixels<std::uint8_t>().data() + (z * height + y) * width;
            for (const auto* end = row; end != row + width;) {
                const auto* begin = std::find_if(end, row + width, [](auto in) { return in != 0; });
                end = std::find(begin, row + width, 0);
                if (begin != end) {
                    add(z, y, begin - row, end - row);
                }
            }
        }
    }
    std::sort(result.begin(), result.end());
    result.erase(std::unique(result.begin(), result.end()), result.end());
    return result;
}

} // namespace climg::reference
