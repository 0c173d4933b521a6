#pragma once

#include <bit>
#include <optional>
#include <string>
#include <string_view>

// Text is UTF-8 everywhere inside the library. Some files hold UTF-16.

namespace climg::io {

/// The text, with U+FFFD for whatever is malformed.
std::string valid_utf8(std::string_view bytes);

/// Nothing if the bytes are not UTF-16.
std::optional<std::string> utf16_to_utf8(std::string_view bytes, std::endian order);
std::optional<std::string> utf16_to_utf8(std::u16string_view units);

std::u16string utf8_to_utf16(std::string_view bytes);

} // namespace climg::io
