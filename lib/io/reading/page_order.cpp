#include "io/reading/page_order.hpp"

#include <algorithm>

namespace climg::io {
namespace {

bool is_one_of(char letter, std::string_view letters) {
    return letters.find(letter) != std::string_view::npos;
}

Axis axis_of(const Dimension& dimension) {
    return dimension.letter == 'T' ? Axis::t : dimension.letter == 'C' ? Axis::c : Axis::z;
}

std::string uppercase(std::string_view axes) {
    std::string result(axes);
    for (char& letter : result) {
        letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
    }
    return result;
}

} // namespace

void check_axes(std::string_view axes) {
    const std::string letters = uppercase(axes);
    const auto is_sound = [&](char letter) {
        return is_one_of(letter, "TCZYXS") && letters.find(letter) == letters.rfind(letter);
    };
    const std::size_t rows = letters.find("YX");
    if (!letters.empty() && (rows == std::string::npos || rows + 3 < letters.size() ||
                             !std::all_of(letters.begin(), letters.end(), is_sound))) {
        throw InvalidArgument(text("axes are ", quote(axes), "; expected some of T, C and Z, once ",
                                   "each, and then YX, as in TYX or ZCYX"));
    }
}

PageOrder::PageOrder(const Metadata& metadata, const Page& page, std::string_view axes)
    : shape_{.y = page.format.height, .x = page.format.width} {
    std::copy_if(metadata.dimensions.begin(), metadata.dimensions.end(),
                 std::back_inserter(dimensions_), [](Dimension each) { return each.size > 1; });
    dimensions_.push_back({metadata.samples_letter, page.format.samples});
    if (!axes.empty()) {
        relabel(axes, metadata, page);
    }
    label_the_rest();
    for (const Dimension& dimension : dimensions_) {
        shape_[axis_of(dimension)] *= dimension.size;
    }
}

void PageOrder::relabel(std::string_view axes, const Metadata& metadata, const Page& page) {
    std::string letters = uppercase(axes);
    // Interleaved samples come after X, so a letter before it can only mean them as channels.
    const bool can_name_samples =
        page.format.samples > 1 && (page.planar || !letters.ends_with('X') ||
                                    letters.ends_with("CYX") || letters.ends_with("SYX"));
    letters.erase(letters.find("YX"), 2);
    const std::size_t page_dimensions = dimensions_.size() - 1;
    if (can_name_samples && letters.size() == page_dimensions + 1) {
        dimensions_.back().letter = letters.back();
        letters.pop_back();
    } else if (letters.size() == metadata.dimensions.size()) {
        // The letters name the dimensions of length 1 as well.
        for (std::size_t i = letters.size(); i-- > 0;) {
            letters.erase(i, metadata.dimensions[i].size == 1 ? 1 : 0);
        }
    }
    if (page_dimensions > 0 && letters.size() != page_dimensions) {
        std::string sizes;
        for (std::size_t i = 0; i < page_dimensions; ++i) {
            sizes += text(dimensions_[i].size, 'x');
        }
        refuse("axes ", quote(axes), " do not fit its ", sizes, shape_.y, 'x', shape_.x,
               " pixels; expected ", page_dimensions + 2, " letters");
    }
    for (std::size_t i = 0; i < page_dimensions; ++i) {
        dimensions_[i].letter = letters[i];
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
