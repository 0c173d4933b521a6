#pragma once

#include "batch.hpp"

namespace climg::apps {

/// `climg psf`: writes the average of the beads in one image, and prints a summary. The beads
/// decide the length of each axis that `size` does not speak of.
void write_psf(const Files& files, const PerAxis<Length>& size, const Settings& settings);

} // namespace climg::apps
