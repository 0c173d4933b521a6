#pragma once

#include <climg/matrix.hpp>

#include <string_view>

namespace climg::ops {

inline constexpr std::size_t max_matrix_text = std::size_t{1} << 16;

/// Reads a matrix as people type it ("1,0;0,1"), or as NumPy, MATLAB or JSON write it, comments and
/// all. Throws InvalidArgument, also where a comma might be a decimal mark.
Matrix parse_matrix(std::string_view contents);

} // namespace climg::ops
