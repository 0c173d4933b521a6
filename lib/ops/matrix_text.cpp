#include "ops/matrix_text.hpp"

#include "core/text.hpp"

#include <climg/error.hpp>

#include <algorithm>
#include <array>

namespace climg::ops {
namespace {

using Rows = std::vector<std::string_view>;

constexpr std::string_view separators = " \t,;\n";

/// Other ways to write a line's end, a bracket, a minus or a blank, as text is typed or pasted.
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> plain_forms{{
    {"\r", "\n"},
    {"(", "["},
    {"{", "["},
    {")", "]"},
    {"}", "]"},
    {"\u2013", "-"}, // en dash
    {"\u2212", "-"}, // minus sign
    {"\u00a0", " "}, // no-break space
    {"\ufeff", " "}, // zero-width no-break space
}};

/// A spreadsheet's failed cell, such as #DIV/0!, is no comment: its row would vanish unseen.
std::size_t find_hash_comment(std::string_view line) {
    const std::size_t hash = line.find('#');
    const std::string_view rest = line.substr(std::min(hash, line.size()));
    const std::string_view cell = rest.substr(0, rest.find_first_of(" \t,;"));
    const bool failed = cell == "#N/A" || cell.ends_with('!') || cell.ends_with('?');
    return failed ? std::string_view::npos : hash;
}

std::string without_comments(std::string_view contents) {
    std::string lines(contents);
    for (const auto& [form, plain] : plain_forms) {
        lines = replace_all(std::move(lines), form, plain);
    }
    std::string result;
    for (const std::string_view line : split(lines, '\n')) {
        // MATLAB's comment sign might also follow a number, as a percentage.
        const std::size_t end =
            std::min({find_hash_comment(line), line.find("//"), line.find(" %"), line.find("\t%")});
        if (!line.starts_with('%')) {
            result += text(line.substr(0, end), '\n');
        }
    }
    return result;
}

Rows filled_pieces(std::string_view words, char separator) {
    Rows pieces = split(words, separator);
    std::erase_if(pieces, [](std::string_view piece) {
        return piece.find_first_not_of(separators) == std::string_view::npos;
    });
    return pieces;
}

/// On one line, semicolons end rows. On several, they part cells or merely end the lines.
Rows split_rows(std::string_view words) {
    const Rows lines = filled_pieces(words, '\n');
    return lines.size() == 1 ? filled_pieces(lines.front(), ';') : lines;
}

void check_brackets(std::string_view words, std::string_view name) {
    int depth = 0;
    for (const char character : words) {
        depth += character == '[' ? 1 : character == ']' ? -1 : 0;
        if (depth < 0) {
            break;
        }
    }
    if (depth != 0) {
        throw InvalidArgument(text(name, ' ', quote(trim(words)), " has unbalanced brackets"));
    }
}

/// Whether text outside the innermost brackets is only punctuation, or code such as
/// `m = np.array(` and `, dtype=float32)`. A number there would be lost.
bool is_decoration(std::string_view words) {
    constexpr std::string_view punctuation = " \t,;\n[]=";
    for (std::size_t i = 0; i < words.size(); ++i) {
        const bool starts_word = i == 0 || punctuation.find(words[i - 1]) != std::string_view::npos;
        if (starts_word && words.substr(i, 1).find_first_of("0123456789+-.") == 0) {
            return false;
        }
    }
    return true;
}

/// Each innermost pair of brackets is a row, unless there is only one.
Rows find_rows(std::string_view words, std::string_view name) {
    check_brackets(words, name);
    Rows groups;
    std::string_view rest = words;
    while (words.find('[') != std::string_view::npos && !rest.empty()) {
        const std::size_t close = std::min(rest.find(']'), rest.size());
        const std::size_t open = std::min(rest.rfind('[', close), close);
        if (!is_decoration(rest.substr(0, open))) {
            throw InvalidArgument(text(name, " has ", quote(trim(rest.substr(0, open))),
                                       " outside the brackets of its rows"));
        }
        if (open < close) {
            groups.push_back(rest.substr(open + 1, close - open - 1));
        }
        rest.remove_prefix(std::min(close + 1, rest.size()));
    }
    return groups.size() > 1 ? groups : split_rows(groups.empty() ? words : groups.front());
}

std::vector<double> parse_row(std::string_view row, std::size_t number, std::string_view name) {
    const auto refusal = [&](const auto&... cause) {
        return InvalidArgument(text(name, " row ", number, ", ", quote(trim(row)), ", ", cause...));
    };
    std::string cells(row.substr(0, row.find_last_not_of(separators) + 1));
    std::replace(cells.begin(), cells.end(), '\n', ' ');
    std::replace(cells.begin(), cells.end(), '\t', ' ');
    const bool has_comma = cells.find(',') != std::string::npos;
    std::vector<double> values;
    for (const std::string_view cell : split(cells, has_comma ? ',' : ';')) {
        if (has_comma && trim(cell).find_first_of(" ;") != std::string_view::npos) {
            throw refusal(
                "mixes commas with other separators; write decimals with a point, as 0.5");
        }
        if (trim(cell).empty()) {
            throw refusal("has an empty entry; expected a number");
        }
        for (const std::string_view word : filled_pieces(cell, ' ')) {
            const auto value = parse_double(word);
            if (!value) {
                throw refusal("has ", quote(word), "; expected a number");
            }
            values.push_back(*value);
        }
    }
    return values;
}

/// Whether a row ends in the separator that parts its cells, as a spreadsheet ends one whose last
/// cell is empty. In `1 0;`, the semicolon merely ends the row.
bool ends_in_empty_cell(std::string_view row) {
    const std::size_t last_digit = row.find_last_not_of(separators);
    for (const char separator : {',', ';', '\t'}) {
        if (row.find(separator) < last_digit) {
            return row.find(separator, last_digit) != std::string_view::npos;
        }
    }
    return false;
}

/// A square matrix could have had one more column, so an empty one may be a missing translation.
/// Within brackets, a last comma is only the habit of a programming language.
void check_last_column(std::string_view words, const Rows& rows, std::size_t columns) {
    if (words.find('[') == std::string_view::npos && columns == rows.size() && columns < 4 &&
        std::all_of(rows.begin(), rows.end(), ends_in_empty_cell)) {
        throw InvalidArgument(text("matrix row 1, ", quote(trim(rows.front())),
                                   ", has an empty cell in column ", columns + 1,
                                   ", as do the others; write a number there, or end each row "
                                   "with its last number"));
    }
}

std::string plain_words(std::string_view contents, std::string_view name) {
    if (contents.size() > max_matrix_text) {
        throw InvalidArgument(text(name, " is ", format_bytes(contents.size()),
                                   " of text; expected at most ", format_bytes(max_matrix_text)));
    }
    return without_comments(contents);
}

/// Adds the planes of some text without slashes. One ends where two brackets close between rows.
void add_planes(std::string_view words, std::vector<NumberRows>& planes) {
    std::string_view last;
    for (const std::string_view row : find_rows(words, "weights")) {
        if (last.data() == nullptr || std::count(last.data() + last.size(), row.data(), ']') > 1) {
            planes.emplace_back();
        }
        planes.back().push_back(parse_row(row, planes.back().size() + 1, "weights"));
        last = row;
    }
}

} // namespace

Weights parse_weights(std::string_view contents) {
    const std::string words = plain_words(contents, "weights");
    const Rows parts = split(words, '/');
    std::vector<NumberRows> planes;
    try {
        for (const std::string_view part : parts) {
            add_planes(part, planes);
        }
        return weights_of_planes(planes);
    } catch (const InvalidArgument& error) {
        if (parts.size() == 1) {
            throw;
        }
        throw InvalidArgument(
            text(error.what(), ". A slash starts a new plane, so write a fraction as 0.25"));
    }
}

Matrix parse_matrix(std::string_view contents) {
    const std::string words = plain_words(contents, "matrix");
    NumberRows rows;
    const Rows lines = find_rows(words, "matrix");
    for (const std::string_view row : lines) {
        rows.push_back(parse_row(row, rows.size() + 1, "matrix"));
    }
    if (rows.empty()) {
        throw InvalidArgument("matrix is empty; expected rows of numbers, such as '1,0;0,1'");
    }
    check_last_column(words, lines, rows.front().size());
    return Matrix(rows);
}

} // namespace climg::ops
