#include "reference/rolling_ball.hpp"

#include "core/parallel.hpp"
#include "core/pixel.hpp"
#include "core/views.hpp"
#include "reference/spans.hpp"

#include <algorithm>
#include <vector>

namespace climg::reference {
namespace {

/// Calls `visit(at, pixels)` on several threads for each row of an output. `at` counts t and c
/// within the window, and the other axes in the whole image.
template <class Visit> void for_each_row(const OutputWindow& output, Index cost, Visit visit) {
    const Shape& shape = output.pixels.shape();
    const Position origin{.z = output.origin.z, .y = output.origin.y, .x = output.origin.x};
    parallel_for(shape.pixels() / shape.x, divide_up(pixels_per_thread, cost * shape.x),
                 [&](Index begin, Index end) {
                     for (Index row = begin; row < end; ++row) {
                         const Position at = row_position(shape, row);
                         visit(at + origin, output.pixels.data(at));
                     }
                 });
}

/// The pixels from `at` on. Beyond the image, they are its nearest ones.
template <class Real>
std::vector<Real> read_row(const InputWindow& input, const Position& at, Index count) {
    const Position start{.t = at.t,
                         .c = at.c,
                         .z = at.z - input.origin.z,
                         .y = std::clamp<Index>(at.y, 0, input.whole.y - 1) - input.origin.y};
    std::vector<Real> row(static_cast<std::size_t>(count));
    dispatch(input.pixels.type(), [&]<class T>(T) {
        const auto* pixels = reinterpret_cast<const T*>(input.pixels.data(start));
        for (Index x = at.x; Real & value : row) {
            value = static_cast<Real>(
                pixels[std::clamp<Index>(x++, 0, input.whole.x - 1) - input.origin.x]);
        }
    });
    return row;
}

/// The mean of 3 by 3 pixels, taken along x and then along y.
template <class Real>
std::vector<Real> smooth_row(const InputWindow& input, Position at, Index count) {
    constexpr Real third = Real{1} / 3;
    std::vector<Real> sums(static_cast<std::size_t>(count));
    --at.x;
    for (const Index y : {at.y - 1, at.y, at.y + 1}) {
        at.y = y;
        const std::vector<Real> row = read_row<Real>(input, at, count + 2);
        for (std::size_t x = 0; x < sums.size(); ++x) {
            sums[x] += (row[x] + row[x + 1] + row[x + 2]) * third;
        }
    }
    for (Real& sum : sums) {
        sum *= third;
    }
    return sums;
}

template <class Real>
void shrink_row(const Rolling& rolling, const InputWindow& image, Position at,
                std::span<Real> heights) {
    std::fill(heights.begin(), heights.end(), std::numeric_limits<Real>::quiet_NaN());
    const Index left = (at.x - rolling.margin) * rolling.factor;
    const Index top = (at.y - rolling.margin) * rolling.factor;
    at.x = std::max<Index>(left, 0);
    const Index count = std::min(left + std::ssize(heights) * rolling.factor, image.whole.x) - at.x;
    const Index bottom = count > 0 ? std::min(top + rolling.factor, image.whole.y) : 0;
    for (at.y = std::max<Index>(top, 0); at.y < bottom; ++at.y) {
        const std::vector<Real> row =
            rolling.smooths ? smooth_row<Real>(image, at, count) : read_row<Real>(image, at, count);
        for (Index x = at.x - left; const Real value : row) {
            Real& least = heights[static_cast<std::size_t>(x++ / rolling.factor)];
            const Real height = rolling.light ? -value : value;
            least = height < least || std::isnan(least) ? height : least;
        }
    }
}

/// Where a pixel of the image lies on an axis of the landscape, not counting the margin. Near an
/// edge, the line through the outermost two pixels goes on.
template <class Real> struct Place {
    Place(Index index, Index length, Index factor) {
        const Index last = divide_up(length, factor) - 1;
        const double place = (static_cast<double>(index) + 0.5) / static_cast<double>(factor) - 0.5;
        first = std::max<Index>(std::min(static_cast<Index>(place), last - 1), 0);
        second = std::min(first + 1, last);
        weight = last > 0 ? static_cast<Real>(place - static_cast<double>(first)) : 0;
    }

    [[nodiscard]] Real blend(Real a, Real b) const { return a * (1 - weight) + b * weight; }

    Index first = 0;
    Index second = 0;
    Real weight = 0;
};

template <class Real>
std::vector<Real> enlarge_row(const Rolling& rolling, const InputWindow& opened, const Shape& whole,
                              Position at, Index count) {
    const Position margin{.y = rolling.margin, .x = rolling.margin};
    if (rolling.factor == 1) {
        return read_row<Real>(opened, at + margin, count);
    }
    const auto column = [&](Index x) { return Place<Real>(x, whole.x, rolling.factor); };
    const Place<Real> rows(at.y, whole.y, rolling.factor);
    const Index left = column(at.x).first;
    const auto read = [&](Index y) {
        return read_row<Real>(opened, Position{at.t, at.c, at.z, y, left} + margin,
                              column(at.x + count - 1).second - left + 1);
    };
    const std::vector<Real> upper = read(rows.first);
    const std::vector<Real> lower = read(rows.second);
    std::vector<Real> heights(static_cast<std::size_t>(count));
    for (Index x = at.x; Real & height : heights) {
        const Place<Real> columns = column(x++);
        const auto first = static_cast<std::size_t>(columns.first - left);
        const auto second = static_cast<std::size_t>(columns.second - left);
        height = rows.blend(columns.blend(upper[first], upper[second]),
                            columns.blend(lower[first], lower[second]));
    }
    return heights;
}

template <class T, class Real> T result_of(const Rolling& rolling, Real pixel, Real height) {
    const Real background = rolling.light ? -height : height;
    if (rolling.gives_background) {
        return saturate<T>(background);
    }
    if (rolling.light && std::is_unsigned_v<T>) {
        return static_cast<T>(std::numeric_limits<T>::max() - saturate<T>(background - pixel));
    }
    return saturate<T>(pixel - background);
}

template <class Function> void with_float(PixelType type, Function function) {
    type == PixelType::float32 ? function(float{}) : function(double{});
}

} // namespace

void shrink_to_landscape(const Rolling& rolling, const InputWindow& image,
                         const OutputWindow& landscape) {
    const auto width = static_cast<std::size_t>(landscape.pixels.shape().x);
    with_float(landscape.pixels.type(), [&]<class Real>(Real) {
        for_each_row(
            landscape, 8 * rolling.factor * rolling.factor,
            [&](const Position& at, std::byte* row) {
                shrink_row<Real>(rolling, image, at, {reinterpret_cast<Real*>(row), width});
            });
    });
}

void subtract_landscape(const Rolling& rolling, const InputWindow& image, const InputWindow& opened,
                        const OutputWindow& output) {
    const Index width = output.pixels.shape().x;
    with_float(opened.pixels.type(), [&]<class Real>(Real) {
        for_each_row(output, 8, [&](const Position& at, std::byte* row) {
            const auto pixels = read_row<Real>(image, at, width);
            const auto heights = enlarge_row<Real>(rolling, opened, output.whole, at, width);
            dispatch(output.pixels.type(), [&]<class T>(T) {
                std::transform(
                    pixels.begin(), pixels.end(), heights.begin(), reinterpret_cast<T*>(row),
                    [&](Real pixel, Real height) { return result_of<T>(rolling, pixel, height); });
            });
        });
    });
}

std::size_t rolling_scratch(const Shape& image) {
    const Index threads =
        std::clamp<Index>(8 * image.pixels() / pixels_per_thread + 1, 1, thread_count());
    return static_cast<std::size_t>(threads * 3 * (image.x + 4)) * sizeof(double);
}

} // namespace climg::reference
