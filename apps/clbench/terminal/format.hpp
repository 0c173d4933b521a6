#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Text laid out for a terminal of a given width. Every result ends with a line break.

namespace climg::bench {

using Row = std::vector<std::string>;
using Facts = std::vector<std::pair<std::string, std::string>>;

/// The first row is the heading, and the first column names the rows. Columns that do not fit
/// continue in another block below, so that no figure is dropped and no line wraps.
std::string format_table(const std::vector<Row>& rows, std::size_t width);

/// An indented list of labels and their values.
std::string format_facts(const Facts& facts, std::size_t width);

std::string format_paragraph(std::string_view words, std::size_t width);

/// At least that many significant digits, and never an exponent: "0.0123", "12.3", "12,345".
std::string format_number(double value, int digits = 3);

/// "12.3 GB/s"
std::string format_rate(double bytes_per_second);

/// "1 tile", "2 tiles"
std::string format_count(std::size_t count, std::string_view noun);

} // namespace climg::bench
