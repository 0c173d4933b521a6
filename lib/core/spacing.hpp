#pragma once

#include "core/axes.hpp"

#include <climg/image.hpp>

#include <optional>

// The rules by which lengths, from a file or from the user, become a voxel size.

namespace climg {

/// Whether the size is known along any axis.
bool is_known(const Spacing& spacing);

/// Rounds to 14 digits, so that a spacing of 0.3 zoomed three times is saved as 0.1.
double tidy(double size);

/// The same voxel size in another unit, or unchanged if only one of the two units is physical.
Spacing in_unit(const Spacing& spacing, Unit unit);

/// A length, if both parts are there.
std::optional<Length> length_from(std::optional<double> value, std::optional<Unit> unit);

/// Lengths along z, y and x, in the unit of the last known one. Those that are not positive, or
/// have no size in that unit, are unknown.
Spacing spacing_from(const Zyx<std::optional<Length>>& lengths);

/// An image's voxel size with the user's lengths laid over it. Throws InvalidArgument unless those
/// are positive, and either all have a unit or none has.
Spacing override_spacing(const ImageInfo& image, const PerAxis<std::optional<Length>>& given);

} // namespace climg
