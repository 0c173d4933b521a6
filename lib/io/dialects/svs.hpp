#pragma once

#include "io/dialects/metadata.hpp"

namespace climg::io {

/// Aperio's slides, whose thumbnail and smaller levels are not flagged as such.
Images parse_svs(std::string_view description, const Clues& clues);

} // namespace climg::io
