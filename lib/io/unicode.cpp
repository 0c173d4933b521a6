#include "io/unicode.hpp"

#include <utf8.h>

namespace climg::io {

std::string valid_utf8(std::string_view bytes) {
    return utf8::replace_invalid(bytes);
}

std::optional<std::string> utf16_to_utf8(std::string_view bytes, std::endian order) {
    if (bytes.size() % 2 != 0) {
        return std::nullopt;
    }
    const std::size_t high = order == std::endian::big ? 0 : 1;
    const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(bytes[i]); };
    std::u16string units;
    for (std::size_t i = 0; i < bytes.size(); i += 2) {
        units += static_cast<char16_t>(256 * byte(i + high) + byte(i + 1 - high));
    }
    return utf16_to_utf8(units);
}

std::optional<std::string> utf16_to_utf8(std::u16string_view units) {
    try {
        return utf8::utf16to8(units);
    } catch (const utf8::exception&) {
        return std::nullopt;
    }
}

std::u16string utf8_to_utf16(std::string_view bytes) {
    return utf8::utf8to16(valid_utf8(bytes));
}

} // namespace climg::io
