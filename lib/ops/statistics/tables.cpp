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

/// Null if there is none of that name, in any case of letters.
const Column* find_column(const Table& table, std::string_view name) {
    const Column* alike = nullptr;
    for (const Column& column : table.columns()) {
        if (column.name == name) {
            return &column;
        }
        alike = lowercase(column.name) == lowercase(name) ? &column : alike;
    }
    return alike;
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

std::optional<std::vector<Scalar>> numbers_in(const Table& table, std::string_view name) {
    const auto convert = [&]<class T>(const std::vector<T>& cells) -> std::vector<Scalar> {
        if constexpr (std::is_same_v<T, std::string>) {
            const auto odd = std::find_if_not(cells.begin(), cells.end(), parse_double);
            throw InvalidArgument(text("the column ", quote(name), " holds text",
                                       odd != cells.end() ? " such as " + quote(*odd) : "",
                                       "; expected numbers, with no marks between thousands"));
        } else {
            return {cells.begin(), cells.end()};
        }
    };
    const Column* column = find_column(table, name);
    return column != nullptr ? std::optional(std::visit(convert, column->values)) : std::nullopt;
}

std::vector<Scalar> required_numbers(const Table& table, std::string_view name) {
    if (auto numbers = numbers_in(table, name)) {
        return std::move(*numbers);
    }
    std::vector<std::string> names;
    for (const Column& column : table.columns()) {
        names.push_back(quote(column.name));
    }
    throw InvalidArgument(
        text("the table has no column ", quote(name), "; it has ", join(names, ", ")));
}

std::uint32_t whole_number(const Scalar& cell, std::string_view column) {
    if (!holds(PixelType::uint32, cell)) {
        throw InvalidArgument(text("the column ", quote(column), " holds ", cell,
                                   "; expected whole numbers from 0 to ", UINT32_MAX));
    }
    return saturate<std::uint32_t>(cell);
}

} // namespace climg::statistics
