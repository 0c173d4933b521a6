#pragma once

#include <climg/border.hpp>
#include <climg/footprint.hpp>
#include <climg/operation.hpp>

namespace climg {

enum class MorphologyKind { minimum, maximum, opening, closing, tophat, bottomhat, gradient };

/// Flat greyscale morphology. Results are exact, NaN is skipped, and differences saturate.
/// Use the aliases below: `TopHat{.footprint = ball(10)}`.
template <MorphologyKind Kind> struct CLIMG_API Morphology {
    Footprint footprint = box(1);
    Border border = Border::reflect;
    Scalar fill = 0; ///< For the constant borders. The pixel type must be able to hold it.
    /// SciPy's: moves the centre of the footprint to size / 2 + origin.
    PerAxis<Index> origin = {};

    operator Operation() const;
};

using Minimum = Morphology<MorphologyKind::minimum>;     ///< SciPy's minimum_filter
using Maximum = Morphology<MorphologyKind::maximum>;     ///< maximum_filter
using Opening = Morphology<MorphologyKind::opening>;     ///< grey_opening
using Closing = Morphology<MorphologyKind::closing>;     ///< grey_closing
using TopHat = Morphology<MorphologyKind::tophat>;       ///< white_tophat: image - opening
using BottomHat = Morphology<MorphologyKind::bottomhat>; ///< black_tophat: closing - image
using Gradient = Morphology<MorphologyKind::gradient>;   ///< morphological_gradient

} // namespace climg
