#pragma once

#include <climg/pixel.hpp>
#include <climg/shape.hpp>
#include <climg/table.hpp>

#include <optional>

namespace climg::statistics {

/// The frame and channel of each volume, in the order of a table's rows.
std::vector<Position> volumes_of(const Shape& shape);

/// A table of these columns after `t` and `c`, with `rows_each` rows for every volume.
Table table_by_volume(const Shape& shape, std::vector<Column> columns, Index rows_each = 1);

/// Numbers in the type that holds such pixels exactly: int64, uint64 or double.
Column::Values column_for(PixelType type, const std::vector<Scalar>& numbers);

// For tables that users give. Names match in any case of letters, and all throw InvalidArgument.

/// The cells of a column, if there is one of that name.
std::optional<std::vector<Scalar>> numbers_in(const Table& table, std::string_view name);
std::vector<Scalar> required_numbers(const Table& table, std::string_view name);
std::uint32_t whole_number(const Scalar& cell, std::string_view column);

} // namespace climg::statistics
