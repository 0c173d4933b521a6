#pragma once

#include "io/dialects/metadata.hpp"
#include "io/tiff/tags.hpp"

namespace climg::io {

/// What the tags of a run's first page say, in whichever dialect they speak. There is at least one
/// image. The clues that come from those tags need not be filled in.
Images read_images(const Tags& tags, std::string_view description, Clues clues);

} // namespace climg::io
