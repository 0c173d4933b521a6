#pragma once

#include "io/dialects/metadata.hpp"
#include "io/tiff/directories.hpp"

// Micro-Manager's stacks and its NDTiff: a summary in JSON after the file's header, and more JSON
// in a private tag of each page.

namespace climg::io {

inline constexpr unsigned micromanager_tag = 51123;

/// `notes_on` gives a page's JSON, by the page's number. Each stage position is an image, and so is
/// each value of any other axis but time, channel and z.
Images parse_micromanager(const Bytes& bytes,
                          const std::function<std::string(Index page)>& notes_on,
                          const Clues& clues);

} // namespace climg::io
