#pragma once

#include "core/window.hpp"

#include <cstdint>
#include <vector>

namespace climg::reference {

/// Which pixels touch: a bit for each neighbour that comes before a pixel, numbered as in
/// voxels.hpp. Those that come after it are their mirror images.
using Links = std::uint32_t;

/// The links that a connectivity stands for.
Links links_of(int connectivity, const Shape& image);

/// Which pixels make an object.
struct Labelling {
    int connectivity = 1; ///< 0 if the links are not those of any connectivity.
    /// Objects of zeros, and not of other equal pixels. The first is then all that reaches the
    /// image's border, and has its number even if nothing does. An axis of length 1 has no border.
    bool of_holes = false;
    Links links = 0; ///< Only without a connectivity.

    /// Whether pixels touch if they follow each other along this axis.
    [[nodiscard]] bool joins_along(Axis axis) const;
};

/// For each pixel of a part of one volume, the number of its object, or 0. Objects are numbered
/// from 1 by their first pixel, as if the part were all there is.
std::vector<std::uint32_t> label(const Labelling& labelling, const InputWindow& part);

/// An upper bound on what label() allocates for a pixel.
inline constexpr std::size_t label_bytes = 16;

} // namespace climg::reference
