#include "io/dialects/metadata.hpp"

#include "core/units.hpp"
#include "io/tiff/limits.hpp"

#include <cmath>

namespace climg::io {

Index count_planes(const std::vector<Dimension>& dimensions) {
    constexpr auto most = static_cast<Index>(max_pages);
    Index count = 1;
    for (const Dimension& dimension : dimensions) {
        if (dimension.size > most / count) {
            refuse("its metadata promises more than the limit of ", most, " planes");
        }
        count *= dimension.size;
    }
    return count;
}

Index parse_count(std::string_view word, std::string_view key, Index least) {
    const auto value = parse_double(trim(word));
    if (!value || *value != std::floor(*value) || *value < static_cast<double>(least) ||
        *value > static_cast<double>(Shape::max_extent)) {
        refuse("its metadata gives ", key, " as ", quote(word), "; expected a whole number from ",
               least, " to ", Shape::max_extent);
    }
    return static_cast<Index>(*value);
}

std::optional<Unit> Clues::unit(std::string_view word) const {
    // Windows programs write the micro sign in Latin-1.
    const auto known = parse_unit(word == "\xb5m" ? "um" : word);
    if (!known && !trim(word).empty() && word != "null") {
        notice(text("its unit ", quote(word), " is unknown, so that spacing is ignored"));
    }
    return known;
}

void Clues::notice(std::string_view words) const {
    if (log) {
        log(text(quote(file_name), ": ", words));
    }
}

} // namespace climg::io
