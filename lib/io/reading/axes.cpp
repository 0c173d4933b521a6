#include "io/reading/axes.hpp"

#include <algorithm>
#include <charconv>

namespace climg::io {
namespace {

std::vector<Dimension> own_dimensions(const Metadata& metadata, const Page& page) {
    std::vector<Dimension> dimensions = longer_than_one(metadata.dimensions);
    dimensions.push_back({metadata.samples_letter, page.format.samples});
    return dimensions;
}

} // namespace

Axes::Axes(std::string_view words) : words_(words) {
    const auto require = [&](bool is_sound) {
        if (!is_sound) {
            throw InvalidArgument(
                text("axes are ", quote(words), "; expected some of T, C and Z, once ",
                     "each, and then YX, as in TYX, or with sizes, as in Z,C=2,Y,X"));
        }
    };
    std::string compact = lowercase(words);
    std::erase(compact, ' ');
    for (std::string_view rest = compact; !rest.empty();) {
        const std::size_t known = std::string_view("tczyxs").find(rest.front());
        require(known != std::string_view::npos);
        const char letter = "TCZYXS"[known];
        require(letters_.find(letter) == std::string::npos);
        letters_ += letter;
        rest.remove_prefix(1);
        if (rest.starts_with('=')) {
            Index& size = sizes_[letter];
            const char* end = std::from_chars(rest.data() + 1, rest.data() + rest.size(), size).ptr;
            require(size >= 1 && size <= Shape::max_extent);
            rest.remove_prefix(static_cast<std::size_t>(end - rest.data()));
        }
        rest.remove_prefix(rest.starts_with(',') ? 1 : 0);
    }
    const std::size_t rows = letters_.find("YX");
    require(words.empty() || (rows != std::string::npos && rows + 3 >= letters_.size()));
}

/// Interleaved samples come after X, so a letter before it can only mean them as channels.
bool Axes::may_name_samples(const Page& page) const {
    return page.format.samples > 1 && (page.planar || !letters_.ends_with('X') ||
                                       letters_.ends_with("CYX") || letters_.ends_with("SYX"));
}

bool Axes::rename(std::vector<Dimension>& dimensions, const Metadata& metadata,
                  const Page& page) const {
    std::string letters = letters_;
    letters.erase(letters.find("YX"), 2);
    const std::size_t page_dimensions = dimensions.size() - 1;
    if (may_name_samples(page) && letters.size() == page_dimensions + 1) {
        dimensions.back().letter = letters.back();
        letters.pop_back();
    } else if (letters.size() == metadata.dimensions.size()) {
        // The letters name the dimensions of length 1 as well.
        for (std::size_t i = letters.size(); i-- > 0;) {
            letters.erase(i, metadata.dimensions[i].size == 1 ? 1 : 0);
        }
    }
    if (page_dimensions > 0 && letters.size() != page_dimensions) {
        return false;
    }
    for (std::size_t i = 0; i < page_dimensions; ++i) {
        dimensions[i].letter = letters[i];
    }
    return true;
}

std::vector<Dimension> Axes::cut(Index pages, Dimension samples, const Page& page) const {
    const auto fits = [&](char letter, Index size) {
        return !sizes_.contains(letter) || sizes_.at(letter) == size;
    };
    if (!fits('Y', page.format.height) || !fits('X', page.format.width)) {
        refuse("axes ", quote(words_), " do not fit its pages of ", page.format);
    }
    std::string letters = letters_;
    letters.erase(letters.find("YX"), 2);
    const bool names_samples =
        !letters_.ends_with('X') || letters.ends_with('C') || letters.ends_with('S');
    if (samples.size > 1 && names_samples && fits(letters.back(), samples.size)) {
        samples.letter = letters.back();
        letters.pop_back();
    }
    std::vector<Dimension> dimensions;
    std::string open;
    for (const char letter : letters) {
        dimensions.push_back({letter, sizes_.contains(letter) ? sizes_.at(letter) : 1});
        open += sizes_.contains(letter) ? "" : text(letter);
    }
    if (open.size() > 1) {
        refuse("axes ", quote(words_), " leave the sizes of ", open[0], " and ", open[1],
               " open; expected a size for all but one");
    }
    Index rest = pages;
    for (const Dimension& dimension : dimensions) {
        rest = rest % dimension.size == 0 ? rest / dimension.size : 0;
    }
    if (rest == 0 || (open.empty() && rest != 1)) {
        refuse("axes ", quote(words_), " do not fit its ", pages, " pages; expected sizes that ",
               open.empty() ? "multiply to" : "divide", " that number");
    }
    if (!open.empty()) {
        dimensions[letters.find(open)].size = rest;
    }
    dimensions = longer_than_one(dimensions);
    dimensions.push_back(samples);
    return dimensions;
}

bool Axes::overrule(const Metadata& metadata, const Page& page) const {
    std::vector<Dimension> dimensions = own_dimensions(metadata, page);
    return !empty() && (!sizes_.empty() || !rename(dimensions, metadata, page));
}

std::vector<Dimension> Axes::applied_to(const Metadata& metadata, const Page& page) const {
    std::vector<Dimension> dimensions = own_dimensions(metadata, page);
    if (!sizes_.empty()) {
        return cut(count_planes(metadata.dimensions), dimensions.back(), page);
    }
    if (!empty() && !rename(dimensions, metadata, page)) {
        std::string sizes;
        for (const Dimension& dimension : longer_than_one(metadata.dimensions)) {
            sizes += text(dimension.size, 'x');
        }
        refuse("axes ", quote(words_), " do not fit its ", sizes, page.format.height, 'x',
               page.format.width, " pixels; expected ", dimensions.size() + 1,
               " letters, or sizes, as in Z,C=2,Y,X");
    }
    return dimensions;
}

} // namespace climg::io
