#pragma once

#include <climg/table.hpp>

#include <string_view>

namespace climg::ops {

/// Reads CSV as spreadsheets save it, with commas, semicolons or tabs between the cells. The first
/// line names the columns. One whose cells are all numbers or empty holds numbers, with NaN for the
/// empty ones. Their decimal mark may be a comma, unless that could be one for thousands.
/// Throws InvalidArgument.
Table parse_table(std::string_view words);

} // namespace climg::ops
