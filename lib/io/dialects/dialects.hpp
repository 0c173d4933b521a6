#pragma once

#include "io/dialects/metadata.hpp"
#include "io/tiff/tags.hpp"

namespace climg::io {

/// What the tags of a file's first full-resolution page say, in whichever dialect they speak.
Metadata read_metadata(const Tags& tags, const Clues& clues);

} // namespace climg::io
