#include "ops/table_text.hpp"

#include "core/pixel.hpp"

#include <algorithm>
#include <functional>

namespace climg::ops {
namespace {

using Cells = std::vector<std::string>;

/// That of Excel's first line `sep=;`, which is then taken off. Otherwise the header's first.
char take_separator(std::string_view& words) {
    if (words.starts_with("sep=") && words.size() > 4) {
        const char separator = words[4];
        words.remove_prefix(5);
        return separator;
    }
    bool quoted = false;
    for (const char character : trim(words)) {
        quoted = quoted != (character == '"');
        if (!quoted && std::string_view(",;\t\r\n").find(character) != std::string_view::npos) {
            return character == ';' || character == '\t' ? character : ',';
        }
    }
    return ',';
}

/// Without the lines whose cells are all empty.
std::vector<Cells> split_rows(std::string_view words, char separator) {
    std::vector<Cells> rows{{""}};
    bool quoted = false;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const char character = words[i];
        std::string& cell = rows.back().back();
        if (quoted && words.substr(i, 2) == "\"\"") {
            cell += words[i++];
        } else if (character == '"' && (quoted || trim(cell).empty())) {
            quoted = !quoted;
        } else if (!quoted && character == separator) {
            rows.back().emplace_back();
        } else if (!quoted && (character == '\r' || character == '\n' || character == '\x1a')) {
            rows.push_back({""});
        } else {
            cell += character;
        }
    }
    if (quoted) {
        throw InvalidArgument("the table has a quotation mark that is never closed");
    }
    for (Cells& row : rows) {
        std::transform(row.begin(), row.end(), row.begin(),
                       [](const std::string& cell) { return std::string(trim(cell)); });
    }
    std::erase_if(rows, [](const Cells& row) {
        return std::all_of(row.begin(), row.end(), std::mem_fn(&std::string::empty));
    });
    return rows;
}

/// Semicolons separate cells where commas mark decimals. Elsewhere "1,234" could be either.
bool has_decimal_commas(const Cells& cells, char separator) {
    return std::any_of(cells.begin(), cells.end(), [separator](const std::string& cell) {
        const std::size_t comma = cell.find(',');
        return comma != std::string::npos && (separator == ';' || cell.size() - comma != 4);
    });
}

Column::Values typed(Cells cells, char separator) {
    const bool commas = has_decimal_commas(cells, separator);
    std::vector<std::int64_t> integers;
    std::vector<double> reals;
    for (const std::string& cell : cells) {
        const std::optional<Scalar> number =
            cell.empty() ? NAN : parse_scalar(commas ? replace_all(cell, ",", ".") : cell);
        if (!number || (commas && cell.find('.') != std::string::npos)) {
            return cells;
        }
        reals.push_back(saturate<double>(*number));
        if (const auto* whole = std::get_if<std::int64_t>(&number->value())) {
            integers.push_back(*whole);
        }
    }
    return integers.size() == reals.size() ? Column::Values(std::move(integers)) : std::move(reals);
}

} // namespace

Table parse_table(std::string_view words) {
    if (words.find_first_of("\r\n") == std::string_view::npos) {
        throw InvalidArgument(text("the table is ", quote(words),
                                   "; expected a line of column names, and rows below it"));
    }
    const char separator = take_separator(words);
    const std::vector<Cells> rows = split_rows(words, separator);
    if (rows.empty()) {
        throw InvalidArgument("the table is empty; expected a line of column names");
    }
    const Cells& names = rows.front();
    std::vector<Cells> cells(names.size());
    for (std::size_t row = 1; row < rows.size(); ++row) {
        if (rows[row].size() != names.size()) {
            throw InvalidArgument(text("row ", row, " of the table has ", rows[row].size(),
                                       " cells; expected ", names.size(), ", as in its header"));
        }
        for (std::size_t column = 0; column < names.size(); ++column) {
            cells[column].push_back(rows[row][column]);
        }
    }
    std::vector<Column> columns;
    for (std::size_t column = 0; column < names.size(); ++column) {
        // pandas writes its index without a name.
        if (!names[column].empty()) {
            columns.push_back({names[column], typed(std::move(cells[column]), separator)});
        }
    }
    return Table(std::move(columns));
}

} // namespace climg::ops
