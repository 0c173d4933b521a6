#pragma once

#include "core/window.hpp"

#include <climg/border.hpp>

#include <cstddef>
#include <vector>

// Morphology a row at a time. Only these loops know the pixel type, so the algorithms above them
// are compiled once, and the loops are simple enough for any compiler to vectorise.

namespace climg::reference {

/// The minimum, or the maximum, of rows of one pixel type. NaN is skipped.
struct RowExtremum {
    RowExtremum(PixelType type, bool maximum);

    /// to = extremum(a, b)
    void (*combine)(std::byte* to, const std::byte* a, const std::byte* b, Index count) = nullptr;
    /// to = extremum(to, a)
    void (*accumulate)(std::byte* to, const std::byte* a, Index count) = nullptr;
    /// Sets a row to the value that gives way to every other.
    void (*clear)(std::byte* to, Index count) = nullptr;
};

/// Reads one stretch of x from any row of an image, both of which may lie beyond its edges.
class RowReader {
public:
    RowReader(const InputWindow& input, Border border, const Scalar& fill, Index first_x,
              Index count);

    /// `row` counts t and c within the window, and z and y in the whole image.
    void read(Position row, std::byte* to) const;

private:
    /// Where the window holds an index, or `no_pixel`.
    [[nodiscard]] Index locate(Axis axis, Index index) const;

    const InputWindow* input_;
    Border border_;
    Scalar fill_;
    std::vector<Index> columns_;
    /// The longest stretch of `columns_` that is also one stretch of memory.
    std::size_t straight_first_ = 0;
    std::size_t straight_count_ = 0;
};

} // namespace climg::reference
