#include "clbench/terminal/format.hpp"

#include "common/console.hpp"
#include "core/text.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>

namespace climg::bench {
namespace {

constexpr std::size_t gap = 2;

/// Prose is hard to read in longer lines, however wide the terminal.
constexpr std::size_t longest_line = 100;

std::string spaces(std::size_t count) {
    std::string result;
    result.assign(count, ' ');
    return result;
}

std::string format_block(const std::vector<Row>& rows, const std::vector<std::size_t>& widths,
                         std::size_t first, std::size_t end) {
    std::string block;
    for (const Row& row : rows) {
        std::string line = row[0] + spaces(widths[0] - row[0].size());
        for (std::size_t column = first; column < end; ++column) {
            line += spaces(gap + widths[column] - row[column].size()) + row[column];
        }
        block += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
        if (&row == &rows.front()) {
            block += std::string(line.size(), '-') + '\n';
        }
    }
    return block;
}

} // namespace

std::string format_table(const std::vector<Row>& rows, std::size_t width) {
    std::vector<std::size_t> widths(rows.front().size());
    for (const Row& row : rows) {
        for (std::size_t column = 0; column < widths.size(); ++column) {
            widths[column] = std::max(widths[column], row.at(column).size());
        }
    }
    std::vector<std::string> blocks;
    for (std::size_t first = 1; first < widths.size();) {
        std::size_t end = first + 1;
        std::size_t used = widths[0] + gap + widths[first];
        for (; end < widths.size() && used + gap + widths[end] <= width; ++end) {
            used += gap + widths[end];
        }
        blocks.push_back(format_block(rows, widths, first, end));
        first = end;
    }
    return join(blocks, "\n");
}

std::string format_facts(const Facts& facts, std::size_t width) {
    std::size_t indent = 0;
    for (const auto& fact : facts) {
        indent = std::max(indent, gap + fact.first.size() + gap);
    }
    std::string result;
    for (const auto& [label, value] : facts) {
        const auto lines = apps::wrap(value, width - std::min(width, indent));
        result += text(spaces(gap), label, spaces(indent - gap - label.size()),
                       join(lines, '\n' + spaces(indent)), '\n');
    }
    return result;
}

std::string format_paragraph(std::string_view words, std::size_t width) {
    return join(apps::wrap(words, std::min(width, longest_line)), "\n") + '\n';
}

std::string format_number(double value, int digits) {
    if (value == 0 || !std::isfinite(value)) {
        return text(value);
    }
    const int magnitude = static_cast<int>(std::floor(std::log10(std::abs(value))));
    std::ostringstream stream;
    stream << std::fixed << std::setprecision(std::max(digits - 1 - magnitude, 0)) << value;
    std::string result = stream.str();
    const std::size_t sign = value < 0 ? 1 : 0;
    for (std::size_t end = std::min(result.find('.'), result.size()); end > sign + 3; end -= 3) {
        result.insert(end - 3, ",");
    }
    return result;
}

std::string format_rate(double bytes_per_second) {
    return format_number(bytes_per_second / 1e9) + " GB/s";
}

std::string format_count(std::size_t count, std::string_view noun) {
    const bool sibilant = noun.ends_with("ch") || noun.ends_with('s');
    return text(count, ' ', noun, count == 1 ? "" : sibilant ? "es" : "s");
}

} // namespace climg::bench
