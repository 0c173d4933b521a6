#include "io/dialects/svs.hpp"

namespace climg::io {

// The description is a heading, and then fields such as "|MPP = 0.25".
Images parse_svs(std::string_view description, const Clues& clues) {
    if (!description.starts_with("Aperio ")) {
        return {};
    }
    const std::string lines = replace_all(std::string(description), "|", "\n");
    const auto pixel = length_from(parse_double(value_of(lines, "MPP")), Unit::um);
    Metadata slide{.spacing = spacing_from({std::nullopt, pixel, pixel})};
    // Further pages of the full size are planes of focus.
    for (Index number = 0; const Page& page : clues.all) {
        if (page.format == clues.page().format && !page.auxiliary) {
            slide.placements.push_back(
                {.first = {.z = std::ssize(slide.placements)}, .page = number});
        }
        ++number;
    }
    slide.dimensions = {{'Z', std::max<Index>(std::ssize(slide.placements), 1)}};
    return {slide};
}

} // namespace climg::io
