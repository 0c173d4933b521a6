#include "core/csv.hpp"

#include "core/pending_file.hpp"

#include <cmath>
#include <ostream>

namespace climg {
namespace {

std::string csv_cell(std::integral auto number) {
    return text(number);
}

std::string csv_cell(double number) {
    return std::isnan(number) ? "nan" : text(number); // Never "-nan".
}

/// Quotes do not stop a spreadsheet from running a cell that starts like this.
bool looks_like_formula(std::string_view words) {
    return words.find_first_of("\t\r") == 0 || trim(words).find_first_of("=+-@") == 0;
}

/// Spreadsheets may also split at semicolons and tabs. Quotes tell "007" from the number 7.
bool needs_quotes(std::string_view words) {
    return words.empty() || words != trim(words) ||
           words.find_first_of(",;\"\t\r\n") != std::string_view::npos || parse_double(words);
}

std::string csv_cell(const std::string& words) {
    std::string cell = looks_like_formula(words) ? "'" : "";
    for (const char character : words) {
        cell.append(character == '"' ? 2 : 1, character);
    }
    return needs_quotes(words) ? text('"', cell, '"') : cell;
}

template <class CellOf> std::string csv_line(const Table& table, const CellOf& cell_of) {
    std::vector<std::string> cells;
    cells.reserve(table.columns().size());
    for (const Column& column : table.columns()) {
        cells.push_back(cell_of(column));
    }
    return join(cells, ",") + '\n';
}

} // namespace

std::string csv_header(const Table& table) {
    return csv_line(table, [](const Column& column) { return csv_cell(column.name); });
}

std::string csv_rows(const Table& table) {
    std::string lines;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        lines += csv_line(table, [row](const Column& column) {
            return std::visit([row](const auto& values) { return csv_cell(values[row]); },
                              column.values);
        });
    }
    return lines;
}

void write_csv(std::ostream& stream, const Table& table) {
    stream << csv_header(table) << csv_rows(table);
}

void write_csv(const std::filesystem::path& path, const Table& table) {
    const std::string lines = csv_header(table) + csv_rows(table);
    naming_file("write", path, [&] {
        PendingFile pending(path, true);
        pending.file().write(0, std::as_bytes(std::span(lines)));
        pending.commit();
    });
}

} // namespace climg
