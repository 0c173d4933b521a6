#pragma once

#include <climg/export.hpp>

#include <cstddef>
#include <initializer_list>
#include <vector>

namespace climg {

/// An affine map of (z, y, x) or (y, x) coordinates, in any of SciPy's forms:
///
///     2x2, 2x3       y and x, slice by slice, without and with a translation column
///     3x4, 4x4       z, y and x with a translation column
///     3x3            z, y and x; but on a single plane, a last row of 0 0 1 means homogeneous 2D
class CLIMG_API Matrix {
public:
    /// The identity.
    Matrix();

    /// Row by row. Throws InvalidArgument for any other size, or an entry that is not finite.
    Matrix(std::initializer_list<std::initializer_list<double>> rows);
    explicit Matrix(const std::vector<std::vector<double>>& rows);

    [[nodiscard]] std::size_t rows() const { return rows_.size(); }
    [[nodiscard]] std::size_t columns() const { return rows_.front().size(); }
    [[nodiscard]] double operator()(std::size_t row, std::size_t column) const {
        return rows_.at(row).at(column);
    }

    friend bool operator==(const Matrix&, const Matrix&) = default;

private:
    std::vector<std::vector<double>> rows_;
};

} // namespace climg
