#pragma once

#include <climg/pixel.hpp>

#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Numbers to text and back. Nothing here depends on the locale.

namespace climg {

/// The shortest text that reads back as the same number.
std::string to_string(double value);
std::string to_string(const Scalar& value);

/// Appends strings, numbers and whatever has a to_string().
template <class... Parts> void append_text(std::string& result, const Parts&... parts) {
    const auto append = [&result]<class Part>(const Part& part) {
        if constexpr (std::convertible_to<Part, std::string_view> || std::same_as<Part, char>) {
            result += part;
        } else if constexpr (std::integral<Part>) {
            result += std::to_string(part);
        } else {
            result += to_string(part);
        }
    };
    (append(parts), ...);
}

/// Joins them, for messages and kernel sources.
template <class... Parts> std::string text(const Parts&... parts) {
    std::string result;
    append_text(result, parts...);
    return result;
}

/// A user's text in quotes, fit for a one-line message: controls escaped, and cut if very long.
std::string quote(std::string_view words);

/// "1.5 GiB"
std::string format_bytes(std::size_t bytes);

/// The number that is all of `word`, including "nan" and "inf". Integers stay exact.
std::optional<Scalar> parse_scalar(std::string_view word);
std::optional<double> parse_double(std::string_view word);

std::string lowercase(std::string_view words);
std::string_view trim(std::string_view words);
std::string replace_all(std::string words, std::string_view from, std::string_view to);

std::vector<std::string_view> split(std::string_view words, char separator);
std::string join(const std::vector<std::string>& words, std::string_view separator);

} // namespace climg
