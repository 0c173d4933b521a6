#include "io/tiff/tags.hpp"

#include "core/channels.hpp"

#include <algorithm>

#include <tiff.h>

namespace climg::io {

std::string Tags::words(unsigned code, std::uint64_t most) const {
    const auto tag = find(code);
    const std::string bytes =
        tag ? directories.bytes().fetch(tag->offset, std::min(tag->count, most)) : "";
    return bytes.substr(0, bytes.find('\0'));
}

std::vector<Colour> Tags::palette() const {
    constexpr std::size_t size = lookup_table_size;
    const auto tag = find(TIFFTAG_COLORMAP);
    if (!tag || tag->type != TIFF_SHORT || tag->count != 3 * size) {
        return {};
    }
    const std::string levels = directories.bytes().fetch(tag->offset, 6 * size);
    const std::size_t high_byte = directories.bytes().order == std::endian::little ? 1 : 0;
    const auto level = [&](std::size_t i) {
        return static_cast<std::uint8_t>(levels[2 * i + high_byte]);
    };
    std::vector<Colour> colours;
    for (std::size_t i = 0; i < size; ++i) {
        colours.push_back({level(i), level(size + i), level(2 * size + i)});
    }
    // An 8-bit map that was not widened to 16 bits would be all black.
    return std::count(colours.begin(), colours.end(), Colour{}) < std::ssize(colours)
               ? colours
               : std::vector<Colour>();
}

std::optional<double> Tags::pixel_size(unsigned code) const {
    const auto tag = find(code);
    if (!tag || tag->type != TIFF_RATIONAL || !directories.bytes().ratio(tag->offset)) {
        return std::nullopt;
    }
    return static_cast<double>(directories.bytes().number(tag->offset + 4, 4)) /
           static_cast<double>(directories.bytes().number(tag->offset, 4));
}

std::optional<Unit> Tags::resolution_unit() const {
    const auto tag = find(TIFFTAG_RESOLUTIONUNIT);
    switch (tag ? directories.bytes().number(tag->offset, 2) : RESUNIT_INCH) {
    case RESUNIT_INCH: return Unit::inch;
    case RESUNIT_CENTIMETER: return Unit::cm;
    default: return std::nullopt;
    }
}

} // namespace climg::io
