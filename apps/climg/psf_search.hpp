#pragma once

#include "psf_channel.hpp"

namespace climg::apps {

/// The beads in one channel, whether or not they are fit to be averaged.
struct Beads {
    std::vector<Position> peaks = {}; ///< At least one, in the order of the file's pixels.
    /// Of a typical bead at half maximum, in pixels. It is 0 along an axis of length 1.
    Zyx<double> widths = {};
    double brightest_pixel = 0;
};

/// Finds the peaks that stand clear of the noise, apart from hot pixels, the rings round a bead,
/// and specks far dimmer than a typical bead. Throws Error if there is none.
Beads find_beads(const BeadChannel& channel);

} // namespace climg::apps
