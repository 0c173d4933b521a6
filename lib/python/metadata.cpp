#include "python/binding.hpp"

#include "core/channels.hpp"
#include "core/units.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

// What an image knows beside its pixels, as the plain values of _metadata.py.

namespace climg::python {
namespace {

using namespace nb::literals;

using Number = std::optional<double>;

/// A ChannelInfo. Colours are bytes, three for each.
using Look =
    std::tuple<nb::bytes, nb::bytes, Number, Number, std::optional<std::pair<double, double>>>;

static_assert(sizeof(Colour) == 3);

std::vector<Colour> to_colours(const nb::bytes& bytes) {
    const auto* first = static_cast<const Colour*>(bytes.data());
    return {first, first + bytes.size() / sizeof(Colour)};
}

ChannelInfo to_channel(const Look& look) {
    const auto& [colour, table, excitation, emission, range] = look;
    const std::vector<Colour> colours = to_colours(colour);
    return {.colour = colours.empty() ? std::nullopt : std::optional(colours.front()),
            .lookup_table = to_colours(table),
            .range =
                range ? std::optional(DisplayRange{range->first, range->second}) : std::nullopt,
            .excitation = excitation,
            .emission = emission};
}

Look to_look(const ChannelInfo& channel) {
    const std::optional<DisplayRange>& range = channel.range;
    return {channel.colour ? nb::bytes(&*channel.colour, sizeof(Colour)) : nb::bytes(""),
            nb::bytes(channel.lookup_table.data(), channel.lookup_table.size() * sizeof(Colour)),
            channel.excitation, channel.emission,
            range ? std::optional(std::pair(range->low, range->high)) : std::nullopt};
}

/// In the order of the class Metadata.
nb::tuple fields_of(const ImageInfo& info) {
    nb::list looks;
    for (const ChannelInfo& channel : info.channels) {
        looks.append(to_look(channel));
    }
    const Spacing& spacing = info.spacing;
    return nb::make_tuple(nb::make_tuple(spacing.z, spacing.y, spacing.x), to_string(spacing.unit),
                          nb::tuple(nb::cast(info.channel_names)), nb::tuple(looks), info.rgb,
                          info.frame_interval);
}

void make_info(ImageInfo* self, const Five& shape, int type, nb::handle spacing,
               nb::handle metadata) {
    ImageInfo info = to_metadata(metadata, spacing);
    info.shape = from_five<Shape>(shape);
    info.type = static_cast<PixelType>(type);
    validate_metadata(info);
    new (self) ImageInfo(std::move(info));
}

} // namespace

ImageInfo to_metadata(nb::handle metadata, nb::handle spacing) {
    ImageInfo info;
    if (!metadata.is_none()) {
        const auto [z, y, x] = nb::cast<std::array<Number, 3>>(metadata[0]);
        info.spacing = {z, y, x, parse_unit(nb::cast<std::string>(metadata[1])).value()};
        info.channel_names = nb::cast<std::vector<std::string>>(metadata[2]);
        for (const nb::handle look : nb::object(metadata[3])) {
            info.channels.push_back(to_channel(nb::cast<Look>(look)));
        }
        info.rgb = nb::cast<bool>(metadata[4]);
        info.frame_interval = nb::cast<Number>(metadata[5]);
    }
    if (!spacing.is_none()) {
        info.spacing = to_spacing(spacing);
    }
    return info;
}

void bind_metadata(nb::module_& module) {
    nb::class_<ImageInfo>(module, "Info")
        .def("__init__", make_info, "shape"_a, "type"_a, "spacing"_a.none(),
             "metadata"_a.none() = nb::none())
        .def_prop_ro("shape", [](const ImageInfo& info) { return to_tuple(info.shape); })
        .def_prop_ro("type", [](const ImageInfo& info) { return static_cast<int>(info.type); })
        .def_prop_ro("metadata", [](const ImageInfo& info) {
            return nb::typed<nb::tuple, nb::any, nb::ellipsis>(fields_of(info));
        });
}

} // namespace climg::python
