#pragma once

#include "reference/resampling.hpp"

#include <climg/matrix.hpp>

namespace climg::ops {

inline constexpr AffineMap identity_map{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

/// Whether a matrix speaks of y and x alone, for an image of this many planes.
bool is_planar(const Matrix& matrix, Index planes);

/// What a matrix in any of its forms means for an image of this many planes.
AffineMap to_map(const Matrix& matrix, Index planes);
Matrix to_matrix(const AffineMap& map);

Zyx<double> apply(const AffineMap& map, const Zyx<double>& point);

/// The map that applies `inner` and then `outer`.
AffineMap chain(const AffineMap& outer, const AffineMap& inner);

/// Throws InvalidArgument if the map is singular.
AffineMap invert(const AffineMap& map);

} // namespace climg::ops
