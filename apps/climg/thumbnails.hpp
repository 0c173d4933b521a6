#pragma once

#include <climg/stream.hpp>

#include <functional>
#include <vector>

namespace climg::apps {

/// Takes the fraction done, and returns false to cancel.
using Progress = std::function<bool(double done)>;

/// Small float32 views of the first frame, in physical proportions: the middle slice, which suits
/// dense tissue, and for a volume its maximum along z and along y, which find sparse things.
/// Cells without a finite value are -infinity.
std::vector<Image> thumbnails(Source& source, Index longest_side, Index first_channel,
                              Index most_channels, const Progress& progress);

} // namespace climg::apps
