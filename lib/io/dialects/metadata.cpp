#include "io/dialects/metadata.hpp"

#include "core/units.hpp"
#include "io/tiff/limits.hpp"

#include <cmath>

namespace climg::io {

std::vector<Dimension> longer_than_one(std::vector<Dimension> dimensions) {
    std::erase_if(dimensions, [](const Dimension& dimension) { return dimension.size == 1; });
    return dimensions;
}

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

std::optional<double> if_positive(std::optional<double> number) {
    return number && std::isfinite(*number) && *number > 0 ? number : std::nullopt;
}

std::optional<DisplayRange> range_from(std::optional<double> low, std::optional<double> high) {
    return low && high && if_positive(std::abs(*high - *low))
               ? std::optional(DisplayRange{*low, *high})
               : std::nullopt;
}

std::optional<double> mean_interval(const std::map<Index, double>& seconds_by_frame) {
    if (seconds_by_frame.size() < 2) {
        return std::nullopt;
    }
    const auto [first, start] = *seconds_by_frame.begin();
    const auto [last, end] = *seconds_by_frame.rbegin();
    return if_positive(tidy((end - start) / static_cast<double>(last - first)));
}

std::string_view value_of(std::string_view lines, std::string_view key) {
    const std::size_t line =
        std::min(lines.find(text('\n', key, '=')), lines.find(text('\n', key, " =")));
    if (line == std::string_view::npos) {
        return {};
    }
    const std::string_view rest = lines.substr(lines.find('=', line) + 1);
    constexpr std::size_t longest = 10'000;
    return trim(rest.substr(0, std::min(rest.find('\n'), longest)));
}

Metadata& add_image(Images& images, Metadata image) {
    if (images.size() == max_series) {
        refuse("it holds more than the limit of ", max_series, " images");
    }
    return images.emplace_back(std::move(image));
}

std::optional<Unit> Clues::unit(std::string_view word) const {
    // Windows programs write the micro sign in Latin-1.
    const auto known = parse_unit(word == "\xb5m" ? "um" : word);
    if (!known && !trim(word).empty() && word != "null") {
        notice(text("its unit ", quote(word), " is unknown, so that spacing is ignored"));
    }
    return known;
}

void notice(const Log& log, std::string_view file_name, std::string_view words) {
    if (log) {
        log(text(quote(file_name), ": ", words));
    }
}

} // namespace climg::io
