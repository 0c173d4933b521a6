#pragma once

#include <climg/tiff.hpp>

#include <string>
#include <vector>

namespace climg::apps {

/// `climg info`: describes each file, in words or as one line of JSON. Returns the exit status.
int print_info(const std::vector<std::string>& paths, const TiffReadOptions& options, bool as_json);

/// What to tell a user whose image has its pixel size from the resolution tags alone.
std::string doubt_about_pixel_size(const std::string& path, const ImageInfo& info);

} // namespace climg::apps
