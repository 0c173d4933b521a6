#pragma once

#include "reference/extremum.hpp"

#include <climg/footprint.hpp>

// Footprints for the filters in which every neighbour counts, unlike in a minimum.

namespace climg::ops {

/// As resolve(), but a ball stays whole, however far it reaches beyond the image.
Extremum resolve_whole(const Footprint& footprint, const PerAxis<Index>& origin, Border border,
                       const Scalar& fill, const ImageInfo& image);

/// Throws InvalidArgument if the box around a footprint is beyond these limits.
void check_box(const Extremum& filter, Index most_side, Index most_pixels);

/// The pixels of a footprint, counted from the corner of its box, in ascending order.
std::vector<Zyx<std::int32_t>> cells_of(const Extremum& filter);

} // namespace climg::ops
