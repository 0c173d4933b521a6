#pragma once

#include <climg/pixel.hpp>
#include <climg/shape.hpp>
#include <climg/table.hpp>

namespace climg::statistics {

/// The frame and channel of each volume, in the order of a table's rows.
std::vector<Position> volumes_of(const Shape& shape);

/// A table of these columns after `t` and `c`, with `rows_each` rows for every volume.
Table table_by_volume(const Shape& shape, std::vector<Column> columns, Index rows_each = 1);

/// Numbers in the type that holds such pixels exactly: int64, uint64 or double.
Column::Values column_for(PixelType type, const std::vector<Scalar>& numbers);

} // namespace climg::statistics
