#pragma once

#include <climg/export.hpp>

#include <optional>
#include <string>

namespace climg {

/// Units of length. In a Spacing, `pixel` means that only the ratios between axes are known.
enum class Unit { pixel, angstrom, nm, um, mm, cm, m, inch };

/// A distance in pixels (a plain number converts), or a physical one: `Length{2, Unit::um}`.
struct CLIMG_API Length {
    double value = 0;
    Unit unit = Unit::pixel;

    constexpr Length(double amount = 0, Unit in = Unit::pixel) : value(amount), unit(in) {}

    /// The same distance in another unit. Throws InvalidArgument between pixels and physical units.
    [[nodiscard]] double in(Unit other) const;

    friend constexpr bool operator==(const Length&, const Length&) = default;
};

/// The size of a voxel. An axis is empty where its spacing is unknown.
struct Spacing {
    std::optional<double> z = {};
    std::optional<double> y = {};
    std::optional<double> x = {};
    Unit unit = Unit::pixel;

    friend bool operator==(const Spacing&, const Spacing&) = default;
};

/// The unit's name as written above, such as "um".
CLIMG_API std::string to_string(Unit unit);

} // namespace climg
