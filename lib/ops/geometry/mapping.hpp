#pragma once

#include "reference/resampling.hpp"

#include <climg/geometry.hpp>

// The geometry of each transform. These functions throw InvalidArgument.

namespace climg::ops {

struct Mapping {
    AffineMap map = {};
    ImageInfo output = {}; ///< But with the input's type.
    Zyx<bool> averaged = {};
    /// For deskewing: the direction in the input along which planes are true neighbours.
    std::optional<Zyx<double>> normal = {};
};

Mapping mapping_of(const Affine& affine, const ImageInfo& input);
Mapping mapping_of(const Zoom& zoom, const ImageInfo& input);
Mapping mapping_of(const Rotate& rotate, const ImageInfo& input);
Mapping mapping_of(const Shift& shift, const ImageInfo& input);
Mapping mapping_of(const Isotropic& isotropic, const ImageInfo& input);
Mapping mapping_of(const Deskew& deskew, const ImageInfo& input);
Mapping mapping_of(const Composition& composition, const ImageInfo& input);

} // namespace climg::ops
