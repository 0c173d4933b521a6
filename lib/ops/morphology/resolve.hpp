#pragma once

#include "reference/extremum.hpp"

#include <climg/footprint.hpp>

namespace climg::ops {

/// The minimum filter that these parameters mean on this image. Throws InvalidArgument.
Extremum resolve_with_heights(const Footprint& footprint, const PerAxis<Index>& origin,
                              Border border, const Scalar& fill, const ImageInfo& image);

/// The same, for a filter that has no use for heights. It refuses a footprint that is not flat.
Extremum resolve(const Footprint& footprint, const PerAxis<Index>& origin, Border border,
                 const Scalar& fill, const ImageInfo& image);

} // namespace climg::ops
