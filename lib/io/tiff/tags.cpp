#include "io/tiff/tags.hpp"

#include <algorithm>

#include <tiff.h>

namespace climg::io {

std::string Tags::description() const {
    const auto tag = find(TIFFTAG_IMAGEDESCRIPTION);
    std::string words = tag ? directories.bytes().fetch(tag->offset, tag->count) : "";
    words.resize(std::min(words.size(), words.find('\0')));
    return words;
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
