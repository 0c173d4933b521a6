// A strip of an output row is done at a time. Each pixel gathers the keys of its neighbours, and
// selects one of them in linear time.

#include "reference/rank.hpp"

#include "core/parallel.hpp"
#include "core/pixel.hpp"
#include "core/views.hpp"
#include "reference/keys.hpp"
#include "reference/rows.hpp"

#include <algorithm>

namespace climg::reference {
namespace {

/// How an output is cut into strips, whose neighbours stay in cache.
struct RankStrips {
    RankStrips(const Extremum& filter, const Shape& output)
        : rows(filter.size[0] * filter.size[1]),
          width(std::min(output.x, std::clamp<Index>((Index{1} << 14) / rows, 1, 256))),
          pitch(width + filter.size[2] - 1), across(divide_up(output.x, width)),
          count(output.pixels() / output.x * across),
          grain(divide_up(Index{1} << 16, width * rows * filter.size[2])) {}

    Index rows;  ///< Of the footprint's box.
    Index width; ///< Of a strip.
    Index pitch; ///< Of the input rows that a strip needs.
    Index across;
    Index count;
    Index grain;
};

bool is_in_footprint(const Extremum& filter, Index row, Index x) {
    if (filter.form == Extremum::Form::mask) {
        return filter.mask
                   ->pixels<std::uint8_t>()[static_cast<std::size_t>(row * filter.size[2] + x)] !=
               0;
    }
    const Zyx<Index> element{row / filter.size[1], row % filter.size[1], x};
    double distance = 0;
    for (std::size_t i = 0; filter.form == Extremum::Form::ball && i < 3; ++i) {
        const Index offset = element[i] - filter.size[i] / 2;
        const double ratio = offset == 0 ? 0 : static_cast<double>(offset) / filter.radius[i];
        distance += ratio * ratio;
    }
    return distance <= 1 + 1e-9;
}

/// Where the neighbours of a strip's first pixel lie among its input rows.
std::vector<Index> neighbour_places(const Extremum& filter, const RankStrips& strips) {
    std::vector<Index> places;
    places.reserve(static_cast<std::size_t>(strips.rows * filter.size[2]));
    for (Index row = 0; row < strips.rows; ++row) {
        for (Index x = 0; x < filter.size[2]; ++x) {
            if (is_in_footprint(filter, row, x)) {
                places.push_back(row * strips.pitch + x);
            }
        }
    }
    return places;
}

/// Keys above `greatest` are NaN. They sort last, so skipping them only lowers the rank.
Key select_key(std::vector<Key>& keys, double percent, Key greatest) {
    const Index numbers =
        std::count_if(keys.begin(), keys.end(), [=](Key key) { return key <= greatest; });
    const auto wanted = keys.begin() + rank_of(percent, numbers);
    std::nth_element(keys.begin(), wanted, keys.end());
    return *wanted;
}

template <class T>
void select_along_row(const std::byte* rows, std::span<const Index> places, double percent,
                      std::byte* output, Index count) {
    using Limits = std::numeric_limits<T>;
    const Key greatest = to_key(Limits::has_infinity ? Limits::infinity() : Limits::max());
    std::vector<Key> keys(places.size());
    for (Index x = 0; x < count; ++x) {
        const T* pixels = reinterpret_cast<const T*>(rows) + x;
        std::transform(places.begin(), places.end(), keys.begin(),
                       [=](Index place) { return to_key(pixels[place]); });
        reinterpret_cast<T*>(output)[x] = from_key<T>(select_key(keys, percent, greatest));
    }
}

} // namespace

Index rank_of(double percent, Index count) {
    const auto rank = static_cast<Index>(static_cast<double>(count) * percent / 100);
    return std::max<Index>(std::min(rank, count - 1), 0);
}

void percentile(const Extremum& filter, double percent, const InputWindow& input,
                const OutputWindow& output) {
    const Shape& shape = output.pixels.shape();
    const RankStrips strips(filter, shape);
    const std::vector<Index> places = neighbour_places(filter, strips);
    const PixelType type = input.pixels.type();
    const Index row_bytes = strips.pitch * static_cast<Index>(size_of(type));
    const auto select = dispatch(type, []<class T>(T) { return select_along_row<T>; });
    parallel_for(strips.count, strips.grain, [&](Index begin, Index end) {
        std::vector<std::byte> rows(static_cast<std::size_t>(strips.rows * row_bytes));
        for (Index task = begin; task < end; ++task) {
            Position at = row_position(shape, task / strips.across);
            at.x = task % strips.across * strips.width;
            const Index count = std::min(strips.width, shape.x - at.x);
            const RowReader reader(input, filter.border, filter.fill,
                                   output.origin.x + at.x - filter.centre[2],
                                   count + filter.size[2] - 1);
            for (Index row = 0; row < strips.rows; ++row) {
                reader.read({.t = at.t,
                             .c = at.c,
                             .z = output.origin.z + at.z + row / filter.size[1] - filter.centre[0],
                             .y = output.origin.y + at.y + row % filter.size[1] - filter.centre[1]},
                            rows.data() + row * row_bytes);
            }
            select(rows.data(), places, percent, output.pixels.data(at), count);
        }
    });
}

std::size_t percentile_scratch(const Extremum& filter, const Shape& output_tile) {
    const RankStrips strips(filter, output_tile);
    const Index threads = std::clamp<Index>(strips.count / strips.grain, 1, thread_count());
    const Index box = strips.rows * filter.size[2];
    return static_cast<std::size_t>(box + threads * (box + (strips.rows + 1) * strips.pitch)) *
           sizeof(Key);
}

} // namespace climg::reference
