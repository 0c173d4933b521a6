#pragma once

#include <climg/tiff.hpp>

#include <optional>
#include <string>

namespace climg::bench {

/// The file that a command was given, or nothing if `path` is empty. Throws FileError.
std::optional<TiffSource> open_input(const std::string& path);

/// Its name without folders, safe to print. Empty if `path` is.
std::string input_name(const std::string& path);

} // namespace climg::bench
