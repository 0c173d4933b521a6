#include "core/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <locale>
#include <sstream>

namespace climg {
namespace {

template <class Integer> std::optional<Integer> parse_integer(std::string_view word) {
    Integer value = 0;
    const char* end = word.data() + word.size();
    const auto [stop, error] = std::from_chars(word.data(), end, value);
    return error == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}

} // namespace

std::string to_string(double value) {
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

std::string to_string(const Scalar& value) {
    return std::visit([](auto number) { return text(number); }, value.value());
}

std::string quote(std::string_view words) {
    constexpr std::size_t longest = 300;
    constexpr std::string_view hex = "0123456789abcdef";
    std::string result = "'";
    for (const char character : words) {
        const auto code = static_cast<unsigned char>(character);
        const bool continues_utf8 = (code & 0xc0U) == 0x80U;
        if (result.size() > longest + (continues_utf8 ? 3 : 0)) {
            result += "...";
            break;
        }
        result += code < 0x20 || code == 0x7f ? text("\\x", hex[code / 16], hex[code % 16])
                                              : text(character);
    }
    return result + "'";
}

std::string format_bytes(std::size_t bytes) {
    constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    auto amount = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; amount >= 1024; ++unit) {
        amount /= 1024;
    }
    return text(std::round(amount * 10) / 10, ' ', units.at(unit));
}

std::optional<double> parse_double(std::string_view word) {
    const std::string lower = lowercase(word);
    const bool negative = lower.starts_with('-');
    const std::string magnitude = lower.substr(negative || lower.starts_with('+') ? 1 : 0);
    if (magnitude == "nan") {
        return std::numeric_limits<double>::quiet_NaN();
    }
    if (magnitude == "inf" || magnitude == "infinity") {
        return (negative ? -1 : 1) * std::numeric_limits<double>::infinity();
    }
    if (lower.find_first_not_of("0123456789+-.e") != std::string::npos) {
        return std::nullopt;
    }
    // Apple's C++ library has no from_chars for doubles.
    std::istringstream stream(lower);
    stream.imbue(std::locale::classic());
    double value = 0;
    return stream >> value && stream.eof() ? std::optional(value) : std::nullopt;
}

std::optional<Scalar> parse_scalar(std::string_view word) {
    const std::string_view digits =
        word.substr(word.starts_with('+') && !word.starts_with("+-") ? 1 : 0);
    if (const auto value = parse_integer<std::int64_t>(digits)) {
        return *value;
    }
    if (const auto value = parse_integer<std::uint64_t>(digits)) {
        return *value;
    }
    return parse_double(word);
}

std::string lowercase(std::string_view words) {
    std::string result(words);
    std::transform(result.begin(), result.end(), result.begin(), [](char character) {
        return character >= 'A' && character <= 'Z' ? static_cast<char>(character - 'A' + 'a')
                                                    : character;
    });
    return result;
}

std::string_view trim(std::string_view words) {
    constexpr std::string_view blank(" \t\r\n\0", 5);
    const std::size_t first = words.find_first_not_of(blank);
    return first == std::string_view::npos
               ? std::string_view()
               : words.substr(first, words.find_last_not_of(blank) - first + 1);
}

std::string replace_all(std::string words, std::string_view from, std::string_view to) {
    for (auto at = words.find(from); at != std::string::npos;
         at = words.find(from, at + to.size())) {
        words.replace(at, from.size(), to);
    }
    return words;
}

std::vector<std::string_view> split(std::string_view words, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start <= words.size();) {
        const std::size_t end = std::min(words.find(separator, start), words.size());
        parts.push_back(words.substr(start, end - start));
        start = end + 1;
    }
    return parts;
}

std::string join(const std::vector<std::string>& words, std::string_view separator) {
    std::string result;
    for (std::size_t i = 0; i < words.size(); ++i) {
        result += text(i > 0 ? separator : "", words[i]);
    }
    return result;
}

} // namespace climg
