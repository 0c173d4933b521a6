#include "core/channels.hpp"

#include "core/text.hpp"

#include <climg/error.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace climg {
namespace {

void require_positive(std::optional<double> value, std::string_view what) {
    if (value && !(std::isfinite(*value) && *value > 0)) {
        throw InvalidArgument(text(what, " is ", *value, "; expected a positive number"));
    }
}

} // namespace

void keep_channels(ImageInfo& image, Index first, Index count, Index step) {
    const auto pick = [&](auto& list) {
        const auto all = std::exchange(list, {});
        for (Index i = 0; i < count && std::ssize(all) == image.shape.c; ++i) {
            list.push_back(all[static_cast<std::size_t>(first + i * step)]);
        }
    };
    pick(image.channel_names);
    pick(image.channels);
    drop_if_blank(image.channels);
}

void forget_channels(ImageInfo& image) {
    image.channel_names.clear();
    image.channels.clear();
    image.rgb = false;
}

void forget_ranges(ImageInfo& image) {
    for (ChannelInfo& channel : image.channels) {
        channel.range.reset();
    }
    drop_if_blank(image.channels);
}

void drop_if_blank(std::vector<ChannelInfo>& channels) {
    if (std::count(channels.begin(), channels.end(), ChannelInfo{}) == std::ssize(channels)) {
        channels.clear();
    }
}

std::vector<Colour> lookup_table_of(const ChannelInfo& channel) {
    if (!channel.lookup_table.empty() || !channel.colour) {
        return channel.lookup_table;
    }
    const auto [red, green, blue] = *channel.colour;
    std::vector<Colour> table;
    for (int level = 0; level <= 255; ++level) {
        const auto dim = [level](int full) {
            return static_cast<std::uint8_t>(full * level / 255);
        };
        table.push_back({dim(red), dim(green), dim(blue)});
    }
    return table;
}

void set_lookup_table(ChannelInfo& channel, std::vector<Colour> table) {
    // Programs round the steps between in their own ways.
    const auto alike = [](Colour a, Colour b) {
        return std::max({std::abs(a.red - b.red), std::abs(a.green - b.green),
                         std::abs(a.blue - b.blue)}) <= 1;
    };
    const std::vector<Colour> even = lookup_table_of({.colour = table.back()});
    if (std::equal(table.begin(), table.end(), even.begin(), even.end(), alike)) {
        channel.colour = table.back();
    } else {
        channel.colour.reset();
        channel.lookup_table = std::move(table);
    }
}

void validate_metadata(const ImageInfo& image) {
    require_positive(image.frame_interval, "the frame interval");
    for (const ChannelInfo& channel : image.channels) {
        if (const std::size_t size = channel.lookup_table.size();
            size != 0 && size != lookup_table_size) {
            throw InvalidArgument(text("a lookup table has ", size, " colours; expected none or ",
                                       lookup_table_size));
        }
        require_positive(channel.excitation, "a wavelength");
        require_positive(channel.emission, "a wavelength");
        if (const auto& range = channel.range; range && !std::isfinite(range->high - range->low)) {
            throw InvalidArgument(text("a display range is ", range->low, " to ", range->high,
                                       "; expected finite numbers"));
        }
    }
}

} // namespace climg
