#include "ops/statistics/tables.hpp"

#include "core/pixel.hpp"

#include <algorithm>

namespace climg::statistics {
namespace {

template <class T> Column::Values all_as(const std::vector<Scalar>& numbers) {
    std::vector<T> values(numbers.size());
    std::transform(numbers.begin(), numbers.end(), values.begin(),
                   [](const Scalar& number) { return saturate<T>(number); });
    return values;
}

} // namespace

std::vector<Position> volumes_of(const Shape& shape) {
    std::vector<Position> volumes;
    for (Index t = 0; t < shape.t; ++t) {
        for (Index c = 0; c < shape.c; ++c) {
            volumes.push_back({.t = t, .c = c});
        }
    }
    return volumes;
}

Table table_by_volume(const Shape& shape, std::vector<Column> columns, Index rows_each) {
    std::vector<std::int64_t> frames;
    std::vector<std::int64_t> channels;
    for (const Position& at : volumes_of(shape)) {
        frames.insert(frames.end(), static_cast<std::size_t>(rows_each), at.t);
        channels.insert(channels.end(), static_cast<std::size_t>(rows_each), at.c);
    }
    columns.insert(columns.begin(), {{"t", std::move(frames)}, {"c", std::move(channels)}});
    return Table(std::move(columns));
}

Column::Values column_for(PixelType type, const std::vector<Scalar>& numbers) {
    return is_float(type)              ? all_as<double>(numbers)
           : type == PixelType::uint64 ? all_as<std::uint64_t>(numbers)
                                       : all_as<std::int64_t>(numbers);
}

} // namespace climg::statistics
