#pragma once

#include "psf_search.hpp"

namespace climg::apps {

/// The radius of a box that holds a bead and its first ring, where the image has room for that
/// round at least half of the beads. It is never less than a bead's width.
Zyx<Index> default_radius(const Beads& beads, const Shape& image);

struct Average {
    Image psf; ///< float32. It has no negative value, and its sum is 1.
    std::size_t beads;
};

/// Averages the beads in boxes of this radius, each centred to a fraction of a pixel and without
/// its background. It leaves out those that are cut by the edge, crowded, saturated or clumps, and
/// throws Error if none remains.
Average average_beads(const BeadChannel& channel, const Beads& beads, const Zyx<Index>& radius);

} // namespace climg::apps
