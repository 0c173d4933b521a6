#pragma once

#include "ops/registry.hpp"

#include <cstddef>
#include <string_view>

// The values of options, from the text that was typed.

namespace climg::apps {

/// As Entry::parse(), but a matrix may also be the name of a text file, and a mask that of a TIFF.
ops::Arguments read_arguments(const ops::Entry& entry, const ops::Example& typed);

/// "64M", "1.5GiB" or "4096", in powers of 1024. Throws InvalidArgument, naming `option`.
std::size_t parse_bytes(std::string_view words, std::string_view option);

/// Throws InvalidArgument if words that read as a value also name a file or folder. `respelt` is
/// the same value in other words.
void refuse_if_also_a_file(const std::string& words, std::string_view meaning,
                           std::string_view respelt);

} // namespace climg::apps
