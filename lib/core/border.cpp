#include "core/border.hpp"

#include "core/text.hpp"

#include <climg/error.hpp>

namespace climg {

std::string to_string(Border border) {
    switch (border) {
    case Border::constant: return "constant";
    case Border::nearest: return "nearest";
    case Border::reflect: return "reflect";
    case Border::mirror: return "mirror";
    case Border::wrap: return "wrap";
    case Border::grid_constant: return "grid-constant";
    case Border::grid_wrap: return "grid-wrap";
    }
    throw InvalidArgument(text("there is no border number ", static_cast<int>(border)));
}

Border filter_border(Border border) {
    static_cast<void>(to_string(border)); // Checks it.
    return border == Border::wrap ? Border::grid_wrap
           : uses_fill(border)    ? Border::constant
                                  : border;
}

} // namespace climg
