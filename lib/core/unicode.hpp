#pragma once

#include <bit>
#include <string>
#include <string_view>

// Text is UTF-8 everywhere inside the library. Whatever is malformed becomes U+FFFD on the way.

namespace climg {

std::u32string decode_utf8(std::string_view bytes);
std::string encode_utf8(std::u32string_view characters);

std::string utf16_to_utf8(std::string_view bytes, std::endian order);
std::u16string utf8_to_utf16(std::string_view bytes);

} // namespace climg
