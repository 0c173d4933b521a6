#pragma once

#include "io/dialects/metadata.hpp"

namespace climg::io {

/// ScanImage's lines such as `SI.hChannels.channelSave = [1;2]`. They are in the software tag, or
/// in the description before 2016.
Images parse_scanimage(std::string_view description, const Clues& clues);

} // namespace climg::io
