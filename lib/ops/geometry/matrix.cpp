#include "ops/geometry/matrix.hpp"

#include <cmath>

namespace climg {

Matrix::Matrix() : Matrix(ops::to_matrix(ops::identity_map)) {}

Matrix::Matrix(std::initializer_list<std::initializer_list<double>> rows)
    : Matrix(std::vector<std::vector<double>>(rows.begin(), rows.end())) {}

Matrix::Matrix(const std::vector<std::vector<double>>& rows) : rows_(rows) {
    const std::size_t height = rows.size();
    const std::size_t width = rows.empty() ? 0 : rows.front().size();
    for (const std::vector<double>& row : rows) {
        if (row.size() != width) {
            throw InvalidArgument(text("the matrix has rows of ", width, " and ", row.size(),
                                       " numbers; expected one size"));
        }
        for (const double entry : row) {
            if (!std::isfinite(entry)) {
                throw InvalidArgument(
                    text("the matrix holds ", entry, "; expected finite numbers"));
            }
        }
    }
    if (height < 2 || width > 4 || (width != height && width != height + 1)) {
        throw InvalidArgument(text("the matrix has size ", height, 'x', width,
                                   "; expected 2x2, 2x3, 3x3, 3x4 or 4x4"));
    }
    if (height == 4 && rows.back() != std::vector<double>{0, 0, 0, 1}) {
        const std::vector<double>& last = rows.back();
        throw InvalidArgument(text("the 4x4 matrix ends in ", last[0], ',', last[1], ',', last[2],
                                   ',', last[3], "; expected 0,0,0,1"));
    }
}

namespace ops {

bool is_planar(const Matrix& matrix, Index planes) {
    const bool homogeneous_2d = planes == 1 && matrix.rows() == 3 && matrix.columns() == 3 &&
                                matrix(2, 0) == 0 && matrix(2, 1) == 0 && matrix(2, 2) == 1;
    return matrix.rows() == 2 || homogeneous_2d;
}

AffineMap to_map(const Matrix& matrix, Index planes) {
    const std::size_t first = is_planar(matrix, planes) ? 1 : 0;
    AffineMap map = identity_map;
    for (std::size_t row = first; row < 3; ++row) {
        for (std::size_t column = 0; column < matrix.columns(); ++column) {
            map[row][first + column] = matrix(row - first, column);
        }
    }
    return map;
}

Matrix to_matrix(const AffineMap& map) {
    std::vector<std::vector<double>> rows;
    for (const auto& row : map) {
        rows.emplace_back(row.begin(), row.end());
    }
    return Matrix(rows);
}

Zyx<double> apply(const AffineMap& map, const Zyx<double>& point) {
    Zyx<double> result{};
    for (std::size_t i = 0; i < 3; ++i) {
        result[i] = map[i][0] * point[0] + map[i][1] * point[1] + map[i][2] * point[2] + map[i][3];
    }
    return result;
}

AffineMap chain(const AffineMap& outer, const AffineMap& inner) {
    AffineMap result{};
    for (std::size_t i = 0; i < 3; ++i) {
        result[i][3] = outer[i][3];
        for (std::size_t j = 0; j < 4; ++j) {
            for (std::size_t k = 0; k < 3; ++k) {
                result[i][j] += outer[i][k] * inner[k][j];
            }
        }
    }
    return result;
}

AffineMap invert(const AffineMap& map) {
    const auto at = [&](std::size_t i, std::size_t j) { return map[i % 3][j % 3]; };
    AffineMap inverse{};
    double determinant = 0;
    double magnitude = 0; // Of the terms that cancel in it.
    for (std::size_t i = 0; i < 3; ++i) {
        for (std::size_t j = 0; j < 3; ++j) {
            inverse[j][i] =
                at(i + 1, j + 1) * at(i + 2, j + 2) - at(i + 1, j + 2) * at(i + 2, j + 1);
        }
        determinant += at(i, 0) * inverse[0][i];
        magnitude += std::abs(at(i, 0)) * (std::abs(at(i + 1, 1) * at(i + 2, 2)) +
                                           std::abs(at(i + 1, 2) * at(i + 2, 1)));
    }
    if (!(std::abs(determinant) > 1e-14 * magnitude)) {
        throw InvalidArgument("the matrix is singular, so it has no inverse");
    }
    for (auto& row : inverse) {
        for (std::size_t j = 0; j < 3; ++j) {
            row[j] /= determinant;
            row[3] -= row[j] * map[j][3];
        }
    }
    return inverse;
}

} // namespace ops
} // namespace climg
