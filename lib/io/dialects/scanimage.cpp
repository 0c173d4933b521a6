#include "io/dialects/scanimage.hpp"

#include "io/unicode.hpp"

#include <algorithm>
#include <cmath>

namespace climg::io {
namespace {

/// The settings, whose values are in MATLAB's notation.
class Settings {
public:
    Settings(std::string_view software, std::string_view description)
        : lines_(replace_all(text('\n', software, '\n', description), "\nscanimage.", "\n")) {}

    [[nodiscard]] std::string_view operator[](std::string_view key) const {
        return value_of(lines_, text("SI.", key));
    }

    /// From the first of the keys that has a finite, positive value.
    [[nodiscard]] std::optional<double> number(std::initializer_list<std::string_view> keys) const {
        for (const std::string_view key : keys) {
            if (const auto value = parse_double((*this)[key]);
                if_positive(std::abs(value.value_or(0)))) {
                return std::abs(*value);
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] Index count(std::initializer_list<std::string_view> keys,
                              Index fallback = 1) const {
        const auto value = number(keys);
        return value ? parse_count(text(*value), *keys.begin()) : fallback;
    }

    /// The numbers of the channels that were saved, from 1.
    [[nodiscard]] std::vector<Index> channels() const {
        std::string list((*this)["hChannels.channelSave"]);
        std::replace_if(
            list.begin(), list.end(), [](char c) { return c < '0' || c > '9'; }, ' ');
        std::vector<Index> numbers;
        for (const std::string_view word : split(list, ' ')) {
            if (!word.empty()) {
                numbers.push_back(parse_count(word, "a channel"));
            }
        }
        return numbers;
    }

    /// One of the strings in a list such as {'red' 'green'}, counted from 1.
    [[nodiscard]] std::string_view item(std::string_view key, Index number) const {
        const auto parts = split((*this)[key], '\'');
        return 2 * number < std::ssize(parts) ? parts[static_cast<std::size_t>(2 * number - 1)]
                                              : "";
    }

    /// Among all frames of the recording, which may have begun in an earlier file.
    [[nodiscard]] Index first_frame() const {
        const std::string_view number = value_of(lines_, "frameNumbers");
        return number.empty() ? 0 : std::max<Index>(parse_count(number, "frameNumbers", 0) - 1, 0);
    }

private:
    std::string lines_;
};

void describe_channels(const Settings& settings, const std::vector<Index>& saved, Metadata& image) {
    static const std::map<std::string_view, Colour> colours{{"red", {255, 0, 0}},
                                                            {"green", {0, 255, 0}},
                                                            {"blue", {0, 0, 255}},
                                                            {"gray", {255, 255, 255}}};
    for (const Index number : saved) {
        image.channel_names.push_back(valid_utf8(settings.item("hChannels.channelName", number)));
        const auto found = colours.find(settings.item("hChannels.channelMergeColor", number));
        image.channels.push_back(
            {.colour = found != colours.end() ? std::optional(found->second) : std::nullopt});
    }
}

} // namespace

// Pages run through the channels, the repeats of a slice, the slices, and the volumes. After each
// volume, a fast scan saves the frames in which the focus flies back.
Images parse_scanimage(std::string_view description, const Clues& clues) {
    if (!clues.software.starts_with("SI.") &&
        description.find("\nscanimage.SI.") == description.npos) {
        return {};
    }
    const Settings settings(clues.software, description);
    const std::vector<Index> saved = settings.channels();
    if (saved.empty()) {
        return {};
    }
    const Index averaged = settings.count({"hScan2D.logAverageFactor"});
    const Index slices =
        settings["hStackManager.enable"] == "false"
            ? 1
            : settings.count({"hStackManager.actualNumSlices", "hStackManager.numSlices"});
    const Index repeats =
        slices > 1 ? divide_up(settings.count({"hStackManager.framesPerSlice"}), averaged) : 1;
    const bool is_fast = slices > 1 && settings["hFastZ.enable"] == "true";
    const Index flyback = is_fast && settings["hFastZ.discardFlybackFrames"] == "true"
                              ? settings.count({"hFastZ.numDiscardFlybackFrames"}, 0)
                              : 0;
    const Index per_volume = count_planes({{'Z', slices}, {'T', repeats}}) + flyback;

    Metadata image{.is_inferred = true};
    const Index channels = std::ssize(saved);
    const Index start = settings.first_frame() / averaged % per_volume;
    Index frames = 1;
    for (Index i = 0; i < std::ssize(clues.run); ++i) {
        const Index frame = start + i / channels;
        const Position plane{.t = frame / per_volume * repeats + frame % per_volume % repeats,
                             .c = i % channels,
                             .z = frame % per_volume / repeats};
        if (plane.z < slices) {
            image.placements.push_back({plane, clues.run[static_cast<std::size_t>(i)]});
            frames = std::max(frames, plane.t + 1);
        }
    }
    if (image.placements.empty()) {
        return {};
    }
    image.dimensions = {{'T', frames}, {'Z', slices}, {'C', channels}};
    if (slices > 1) {
        const auto step =
            settings.number({"hStackManager.actualStackZStepSize", "hStackManager.stackZStepSize"});
        image.spacing = spacing_from({length_from(step, Unit::um)});
    }
    // The repeats of a slice, and the volumes of a slow scan, have no even interval.
    if (const auto period = settings.number({"hRoiManager.scanFramePeriod"});
        period && repeats == 1 && (slices == 1 || is_fast)) {
        image.frame_interval = if_positive(*period * static_cast<double>(per_volume * averaged));
    }
    describe_channels(settings, saved, image);
    return {image};
}

} // namespace climg::io
