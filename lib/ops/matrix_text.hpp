#pragma once

#include <climg/matrix.hpp>

#include <string_view>

namespace climg::ops {

inline constexpr std::size_t max_matrix_text = std::size_t{1} << 16;

/// Reads a matrix as people type it ("1,0;0,1") or save it: from NumPy, MATLAB, JSON or a
/// spreadsheet, in UTF-8 or UTF-16, with comments. Throws InvalidArgument, also where a comma might
/// be a decimal mark.
Matrix parse_matrix(std::string_view contents);

} // namespace climg::ops
