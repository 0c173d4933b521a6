#include "core/spacing.hpp"

#include <cmath>

namespace climg {
namespace {

bool is_voxel_size(double size) {
    return std::isfinite(size) && size > 0;
}

bool are_convertible(Unit a, Unit b) {
    return (a == Unit::pixel) == (b == Unit::pixel);
}

} // namespace

bool is_known(const Spacing& spacing) {
    return spacing.z || spacing.y || spacing.x;
}

void validate(const Spacing& spacing) {
    for (const auto size : per_axis(spacing)) {
        if (size && !is_voxel_size(*size)) {
            throw InvalidArgument(text("spacing is ", *size, "; expected a positive number"));
        }
    }
}

double tidy(double size) {
    const double scale = std::pow(10.0, 13 - std::floor(std::log10(size)));
    return std::isnormal(scale) ? std::round(size * scale) / scale : size;
}

Spacing in_unit(const Spacing& spacing, Unit unit) {
    if (unit == spacing.unit || !are_convertible(unit, spacing.unit)) {
        return spacing;
    }
    const auto convert = [&](std::optional<double> size) {
        return size ? std::optional(Length{tidy(Length{*size, spacing.unit}.in(unit)), unit})
                    : std::nullopt;
    };
    return spacing_from({convert(spacing.z), convert(spacing.y), convert(spacing.x)});
}

std::optional<Length> length_from(std::optional<double> value, std::optional<Unit> unit) {
    return value && unit ? std::optional(Length{*value, *unit}) : std::nullopt;
}

Spacing spacing_from(const Zyx<std::optional<Length>>& lengths) {
    Zyx<std::optional<double>> sizes;
    std::optional<Unit> unit;
    for (std::size_t i = lengths.size(); i-- > 0;) {
        const auto& length = lengths[i];
        if (!length || !is_voxel_size(length->value)) {
            continue;
        }
        unit = unit.value_or(length->unit);
        if (are_convertible(length->unit, *unit) && is_voxel_size(length->in(*unit))) {
            sizes[i] = length->in(*unit);
        }
    }
    return {sizes[0], sizes[1], sizes[2], unit.value_or(Unit::pixel)};
}

Spacing override_spacing(const ImageInfo& image, const PerAxis<std::optional<Length>>& given) {
    std::optional<Unit> unit;
    for (const std::optional<Length>& length : given.values()) {
        if (!length) {
            continue;
        }
        validate(Spacing{.x = length->value});
        if (!are_convertible(length->unit, unit.value_or(length->unit))) {
            throw InvalidArgument("spacing has a unit on some axes only; expected all or none");
        }
        unit = length->unit;
    }
    Zyx<std::optional<Length>> own;
    for (std::size_t i = 0; i < own.size(); ++i) {
        own[i] = length_from(per_axis(image.spacing)[i], image.spacing.unit);
    }
    return spacing_from(spread(given, image.shape, own, "spacing"));
}

double in_pixels(const Length& length, const Spacing& spacing, Axis axis, std::string_view name) {
    if (length.unit == Unit::pixel || length.value == 0) {
        return length.value;
    }
    const auto size = axis == Axis::z ? spacing.z : axis == Axis::y ? spacing.y : spacing.x;
    if (!size || spacing.unit == Unit::pixel) {
        throw InvalidArgument(text(name, " is ", length.value, ' ', length.unit,
                                   ", but the image's spacing along ", letter(axis),
                                   size ? text(" lacks a unit; give it one, as in ", *size, "um,")
                                        : " is unknown; set the spacing,",
                                   " or give pixels"));
    }
    return length.in(spacing.unit) / *size;
}

} // namespace climg
