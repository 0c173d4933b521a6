#pragma once

#include "core/axes.hpp"

#include <vector>

namespace climg {

/// A box of weights, laid over the neighbours of a pixel.
struct Stencil {
    Zyx<Index> first = {}; ///< The offset of the neighbour under its first corner.
    Zyx<Index> size = {1, 1, 1};
    /// In the order in which every device adds them up: y runs fastest, then x, then z.
    std::vector<double> weights = {};

    /// Where the weight of an element of the box is.
    [[nodiscard]] std::size_t place(Index z, Index y, Index x) const {
        return static_cast<std::size_t>((z * size[2] + x) * size[1] + y);
    }
};

} // namespace climg
