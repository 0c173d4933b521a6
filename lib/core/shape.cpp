#include "core/axes.hpp"
#include "core/text.hpp"

namespace climg {

void Shape::validate() const {
    Index count = 1;
    for (const Axis axis : all_axes) {
        const Index extent = (*this)[axis];
        if (extent < 1 || extent > max_extent) {
            throw InvalidArgument(text("shape ", *this, " has ", extent, " pixels along ",
                                       letter(axis), "; expected 1 to ", max_extent));
        }
        const bool planes = axis <= Axis::z;
        const Index limit = planes ? max_planes : max_pixels;
        if (count > limit / extent) {
            throw InvalidArgument(text("shape ", *this, " is too large; expected at most ", limit,
                                       planes ? " planes" : " pixels"));
        }
        count *= extent;
    }
}

std::string to_string(const Shape& shape) {
    std::vector<std::string> parts;
    for (const Axis axis : all_axes) {
        if (!parts.empty() || shape[axis] != 1 || axis >= Axis::y) {
            parts.push_back(text(shape[axis]));
        }
    }
    return join(parts, "x");
}

} // namespace climg
