#include "io/dialects/micromanager.hpp"

#include "io/dialects/json.hpp"
#include "io/dialects/quantities.hpp"
#include "io/tiff/limits.hpp"
#include "io/unicode.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace climg::io {
namespace {

/// The summary follows this mark and its own length, at a place that depends on the version.
Json summary_in(const Bytes& bytes) {
    constexpr std::uint64_t mark = 2355492;
    for (const std::uint64_t at : {16U, 20U, 32U}) {
        if (bytes.number(at, 4) == mark) {
            return parse_json(valid_utf8(bytes.fetch(at + 8, bytes.number(at + 4, 4))));
        }
    }
    return {};
}

std::optional<double> first_number(const Json& object, std::initializer_list<const char*> keys) {
    for (const char* key : keys) {
        if (const auto number = number_at(object, key)) {
            return number;
        }
    }
    return std::nullopt;
}

/// A page's index or label along each axis, by NDTiff's names for them.
Json axes_of(const Json& notes) {
    if (const Json& axes = member(notes, "Axes"); axes.is_object()) {
        return axes;
    }
    Json axes = Json::object();
    const auto add = [&](const char* axis, std::initializer_list<const char*> keys) {
        if (const auto index = first_number(notes, keys)) {
            axes[axis] = parse_count(text(*index), *keys.begin(), 0);
        }
    };
    add("time", {"FrameIndex", "Frame"});
    add("channel", {"ChannelIndex"});
    add("z", {"SliceIndex", "Slice"});
    add("position", {"PositionIndex"});
    return axes;
}

/// The pages of one stage position, as they are met.
class Recording {
public:
    /// False if it has that plane already.
    bool add(Index page, const Json& axes, const Json& notes) {
        const Position plane{.t = index_along(axes, "time"),
                             .c = index_along(axes, "channel"),
                             .z = index_along(axes, "z")};
        const std::string label = string_at(axes, "channel");
        names_.emplace(plane.c, label.empty() ? string_at(notes, "Channel") : label);
        if (const auto elapsed = number_at(notes, "ElapsedTime-ms")) {
            times_.emplace(plane.t, *elapsed / 1000);
        }
        pixel_ =
            pixel_ ? pixel_ : if_positive(first_number(notes, {"PixelSizeUm", "PixelSize_um"}));
        placements_.push_back({plane, page});
        return seen_.emplace(plane.t, plane.c, plane.z).second;
    }

    [[nodiscard]] Metadata finish(const Json& summary) && {
        Metadata image{.placements = std::move(placements_), .is_inferred = true};
        for (const auto& [axis, letter] :
             {std::pair{Axis::t, 'T'}, {Axis::z, 'Z'}, {Axis::c, 'C'}}) {
            const auto along = [which = axis](const Placement& a, const Placement& b) {
                return a.first[which] < b.first[which];
            };
            const auto [least, most] =
                std::minmax_element(image.placements.begin(), image.placements.end(), along);
            // NDTiff counts z from the focus.
            const Index first = axis == Axis::c ? 0 : least->first[axis];
            image.dimensions.push_back({letter, most->first[axis] - first + 1});
            for (Placement& placement : image.placements) {
                placement.first[axis] -= first;
            }
        }
        count_planes(image.dimensions);
        const auto pixel =
            length_from(pixel_ ? pixel_ : number_at(summary, "PixelSize_um"), Unit::um);
        const double step = std::abs(number_at(summary, "z-step_um").value_or(0));
        image.spacing = spacing_from({Length{step, Unit::um}, pixel, pixel});
        const auto planned = if_positive(number_at(summary, "Interval_ms").value_or(0) / 1000);
        image.frame_interval = planned ? planned : mean_interval(times_);
        describe_channels(summary, image);
        return image;
    }

private:
    /// Labels are numbered in the order in which they come.
    Index index_along(const Json& axes, const char* axis) {
        const Json& value = member(axes, axis);
        if (value.is_string()) {
            auto& labels = labels_[axis];
            return labels.emplace(value.get<std::string>(), std::ssize(labels)).first->second;
        }
        const Index least = std::string_view(axis) == "z" ? -Shape::max_extent : 0;
        return value.is_number() ? parse_count(value.dump(), axis, least) : 0;
    }

    void describe_channels(const Json& summary, Metadata& image) const {
        const auto channels = static_cast<std::size_t>(image.dimensions.back().size);
        if (std::cmp_greater(channels, max_described_channels)) {
            return;
        }
        image.channel_names.resize(channels);
        for (const auto& [c, name] : names_) {
            image.channel_names[static_cast<std::size_t>(c)] = name;
        }
        const Json& colours = member(summary, "ChColors");
        for (std::size_t c = 0; colours.is_array() && c < std::min(channels, colours.size()) &&
                                colours[c].is_number_integer();
             ++c) {
            image.channels.push_back({.colour = colour_from(colours[c].get<std::uint64_t>())});
        }
    }

    std::vector<Placement> placements_;
    std::set<std::tuple<Index, Index, Index>> seen_;
    std::map<std::string, std::map<std::string, Index>> labels_;
    std::map<Index, std::string> names_;
    std::map<Index, double> times_;
    std::optional<double> pixel_;
};

} // namespace

Images parse_micromanager(const Bytes& bytes,
                          const std::function<std::string(Index page)>& notes_on,
                          const Clues& clues) {
    std::map<Json, Recording> recordings;
    for (Index page = 0; page < std::ssize(clues.all); ++page) {
        const Json notes = parse_json(valid_utf8(notes_on(page)));
        const Json axes = axes_of(notes);
        if (axes.empty()) {
            return {};
        }
        Json others = axes;
        for (const char* axis : {"time", "channel", "z"}) {
            others.erase(axis);
        }
        if (!recordings[others].add(page, axes, notes)) {
            clues.notice("its pages claim the same place in the recording, which is ignored");
            return {};
        }
    }
    const Json summary = summary_in(bytes);
    Images images;
    for (auto& [others, recording] : recordings) {
        std::vector<std::string> words;
        for (const auto& axis : others.items()) {
            words.push_back(text(axis.key(), ' ',
                                 axis.value().is_string() ? axis.value().get<std::string>()
                                                          : axis.value().dump()));
        }
        add_image(images, std::move(recording).finish(summary)).name = join(words, ", ");
    }
    return images;
}

} // namespace climg::io
