#include "core/unicode.hpp"

#include <array>

namespace climg {
namespace {

constexpr char32_t replacement = 0xfffd;
constexpr char32_t high_surrogate = 0xd800;
constexpr char32_t low_surrogate = 0xdc00;
constexpr char32_t first_paired = 0x10000;

bool is_character(char32_t code) {
    return code <= 0x10ffff && (code & ~0x7ffU) != high_surrogate;
}

/// Takes one character off the front, or one byte if none starts there.
char32_t take_character(std::string_view& bytes) {
    constexpr std::array<char32_t, 4> smallest{0, 0x80, 0x800, first_paired};
    const auto lead = static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(1);
    if (lead < 0x80) {
        return lead;
    }
    const auto more = static_cast<std::size_t>(std::countl_one(lead) - 1);
    if (more < 1 || more > 3 || more > bytes.size()) {
        return replacement;
    }
    char32_t code = lead & (0x3fU >> more);
    for (const char byte : bytes.substr(0, more)) {
        if ((static_cast<unsigned char>(byte) & 0xc0U) != 0x80U) {
            return replacement;
        }
        code = code << 6U | (static_cast<unsigned char>(byte) & 0x3fU);
    }
    bytes.remove_prefix(more);
    return code >= smallest.at(more) && is_character(code) ? code : replacement;
}

} // namespace

std::u32string decode_utf8(std::string_view bytes) {
    std::u32string characters;
    while (!bytes.empty()) {
        characters += take_character(bytes);
    }
    return characters;
}

std::string encode_utf8(std::u32string_view characters) {
    constexpr std::array<char32_t, 4> leads{0, 0xc0, 0xe0, 0xf0};
    std::string bytes;
    for (const char32_t character : characters) {
        const char32_t code = is_character(character) ? character : replacement;
        unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < first_paired ? 2 : 3;
        bytes += static_cast<char>(leads.at(more) | code >> (6 * more));
        while (more-- > 0) {
            bytes += static_cast<char>(0x80U | (code >> (6 * more) & 0x3fU));
        }
    }
    return bytes;
}

std::string utf16_to_utf8(std::string_view bytes, std::endian order) {
    const std::size_t high_byte = order == std::endian::big ? 0 : 1;
    std::u32string characters;
    for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
        const char32_t unit = static_cast<unsigned char>(bytes[i + high_byte]) * 256U +
                              static_cast<unsigned char>(bytes[i + 1 - high_byte]);
        if ((unit & ~0x3ffU) == low_surrogate && !characters.empty() &&
            (characters.back() & ~0x3ffU) == high_surrogate) {
            characters.back() = first_paired + ((characters.back() & 0x3ffU) << 10U) + unit % 0x400;
        } else {
            characters += unit;
        }
    }
    if (bytes.size() % 2 != 0) {
        characters += replacement;
    }
    return encode_utf8(characters);
}

std::u16string utf8_to_utf16(std::string_view bytes) {
    std::u16string units;
    for (const char32_t code : decode_utf8(bytes)) {
        if (code < first_paired) {
            units += static_cast<char16_t>(code);
        } else {
            units += static_cast<char16_t>(high_surrogate + ((code - first_paired) >> 10U));
            units += static_cast<char16_t>(low_surrogate + code % 0x400);
        }
    }
    return units;
}

} // namespace climg
