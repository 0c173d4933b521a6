#pragma once

#include <climg/table.hpp>

#include <string>
#include <string_view>

// Text as spreadsheets and editors save it.

namespace climg::apps {

/// The bytes of a file: UTF-8, or UTF-16 after a byte-order mark. Throws InvalidArgument, which
/// calls the text by this name.
std::string decode_saved_text(std::string_view bytes, std::string_view name);

/// A CSV file. Throws FileError or InvalidArgument, which names the file.
Table read_table_file(const std::string& path);

} // namespace climg::apps
