#include "io/reading/page_order.hpp"

#include <algorithm>

namespace climg::io {
namespace {

bool is_one_of(char letter, std::string_view letters) {
    return letters.find(letter) != std::string_view::npos;
}

} // namespace

PageOrder::PageOrder(const Metadata& metadata, const Page& page, const Axes& axes)
    : dimensions_(axes.applied_to(metadata, page)), shape_{.y = page.format.height,
                                                           .x = page.format.width} {
    label_the_rest();
    for (const Dimension& dimension : dimensions_) {
        shape_[axis_of(dimension)] *= dimension.size;
    }
}

/// The fastest unlabelled dimension is z. Slower ones are kept apart, as frames or channels.
void PageOrder::label_the_rest() {
    std::string free = "TCZ";
    std::vector<Dimension*> unlabelled;
    for (Dimension& dimension : dimensions_) {
        if (is_one_of(dimension.letter, "YX")) {
            refuse("its axis ", dimension.letter, " does not lie within its pages; expected Y and ",
                   "X to come last");
        }
        dimension.letter = dimension.letter == 'S' ? 'C' : dimension.letter;
        if (!is_one_of(dimension.letter, "TCZ")) {
            unlabelled.push_back(&dimension);
        } else if (dimension.size > 1) {
            std::erase(free, dimension.letter);
        }
    }
    if (unlabelled.size() > free.size()) {
        refuse("it has ", dimensions_.size() + 1, " dimensions; expected only T, C, Z, Y and X");
    }
    for (std::size_t i = 0; i < unlabelled.size(); ++i) {
        const bool is_z = i + 1 == unlabelled.size() && free.ends_with('Z');
        unlabelled[i]->letter = is_z ? 'Z' : free[i];
        z_is_assumed_ = is_z;
    }
}

Axis PageOrder::axis_of_samples() const {
    return axis_of(dimensions_.back());
}

PageOrder::Place PageOrder::locate(Position plane) const {
    // An axis may span several dimensions, as when each channel is an RGB page.
    Index index = 0;
    Index stride = 1;
    for (std::size_t i = dimensions_.size(); i-- > 0;) {
        const Dimension& dimension = dimensions_[i];
        Index& rest = plane[axis_of(dimension)];
        index += rest % dimension.size * stride;
        rest /= dimension.size;
        stride *= dimension.size;
    }
    const Index samples = dimensions_.back().size;
    return {static_cast<std::size_t>(index / samples), index % samples};
}

} // namespace climg::io
