#pragma once

#include <climg/tiff.hpp>

#include <string>
#include <vector>

namespace climg::apps {

/// `climg info`: describes each file, in words or as one line of JSON. Returns the exit status.
int print_info(const std::vector<std::string>& paths, const TiffReadOptions& options, bool as_json);

} // namespace climg::apps
