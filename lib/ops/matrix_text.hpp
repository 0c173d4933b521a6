#pragma once

#include <climg/matrix.hpp>
#include <climg/weights.hpp>

#include <string_view>

namespace climg::ops {

inline constexpr std::size_t max_matrix_text = std::size_t{1} << 16;

/// Reads a matrix as people type it ("1,0;0,1"), or as NumPy, MATLAB or JSON write it, comments and
/// all. Throws InvalidArgument, also where a comma might be a decimal mark.
Matrix parse_matrix(std::string_view contents);

/// The same notation, with planes between slashes or in brackets of their own.
Weights parse_weights(std::string_view contents);

using NumberRows = std::vector<std::vector<double>>;

/// Throws InvalidArgument, as the constructors of Weights do.
Weights weights_of_planes(const std::vector<NumberRows>& planes);

} // namespace climg::ops
