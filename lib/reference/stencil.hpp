#pragma once

#include "core/axes.hpp"

#include <algorithm>
#include <vector>

namespace climg {

/// A box of weights, laid over the neighbours of a pixel.
struct Stencil {
    Zyx<Index> first = {}; ///< The offset of the neighbour under its first corner.
    Zyx<Index> size = {1, 1, 1};
    /// In the order in which every device adds them up. Each plane is cut into bands of rows, and
    /// each band is taken column by column.
    std::vector<double> weights = {};

    static constexpr Index band = 32;

    /// Where the weight of an element of the box is.
    [[nodiscard]] std::size_t place(Index z, Index y, Index x) const {
        const Index top = y - y % band;
        const Index height = std::min(band, size[1] - top);
        return static_cast<std::size_t>((z * size[1] + top) * size[2] + x * height + y - top);
    }
};

} // namespace climg
