#pragma once

#include <climg/border.hpp>
#include <climg/footprint.hpp>
#include <climg/operation.hpp>

namespace climg {

enum class MorphologyKind { minimum, maximum, opening, closing, tophat, bottomhat, gradient };

/// The options that the seven filters below share. Each filter looks at the neighbours of a pixel
/// that lie under a *footprint*, such as a box or a ball. Results are exact. NaN is skipped, and a
/// value that the pixel type cannot hold is clipped. For a footprint with heights, see structure().
template <MorphologyKind Kind> struct CLIMG_API Morphology {
    Footprint footprint = box(1);
    Border border = Border::reflect;
    Scalar fill = 0; ///< For the constant borders. The pixel type must be able to hold it.
    /// SciPy's: moves the centre of the footprint to size / 2 + origin.
    PerAxis<Index> origin = {};

    operator Operation() const;
};

/// Replaces each pixel by the least value under the footprint, as SciPy's `minimum_filter` does.
/// This is also called erosion: bright objects shrink. Use it to peel the outer layer off a mask.
///
///     Minimum{.footprint = ball(2)}
using Minimum = Morphology<MorphologyKind::minimum>;

/// Replaces each pixel by the greatest value under the footprint, as SciPy's `maximum_filter` does.
/// This is also called dilation: bright objects grow. Use it to widen a mask.
///
///     Maximum{.footprint = box({0, 3, 3})}   // Slice by slice.
using Maximum = Morphology<MorphologyKind::maximum>;

/// Removes the bright details into which the footprint does not fit, and leaves larger objects as
/// they are. It is an erosion and then a dilation, as in SciPy's `grey_opening`. Use it to remove
/// hot pixels or specks.
///
///     Opening{.footprint = box(1)}
using Opening = Morphology<MorphologyKind::opening>;

/// Fills the dark details into which the footprint does not fit. It is a dilation and then an
/// erosion, as in SciPy's `grey_closing`. Use it to bridge small gaps in a membrane or a mask.
///
///     Closing{.footprint = ball(3)}
using Closing = Morphology<MorphologyKind::closing>;

/// Subtracts an uneven background. The result is the image minus its opening, as in SciPy's
/// `white_tophat`, so only the bright details that are smaller than the footprint remain. Choose a
/// radius somewhat larger than that of your largest object.
///
///     TopHat{.footprint = ball(Length{10, Unit::um})}
using TopHat = Morphology<MorphologyKind::tophat>;

/// Turns small dark details into bright ones on a background of 0. The result is the closing minus
/// the image, as in SciPy's `black_tophat`. Use it in place of TopHat for bright-field images.
///
///     BottomHat{.footprint = ball(15)}
using BottomHat = Morphology<MorphologyKind::bottomhat>;

/// Finds edges. The result is the dilation minus the erosion, as in SciPy's
/// `morphological_gradient`, so it is high wherever the brightness changes within the footprint. It
/// makes a good landscape for Watershed.
///
///     Gaussian{.sigma = 1} | Gradient{.footprint = ball(1)}
using Gradient = Morphology<MorphologyKind::gradient>;

/// Subtracts an uneven background, as ImageJ's Subtract Background does. A ball rolls under each
/// slice, whose brightness is taken as a height, and the background is all that the ball reaches.
/// Choose a radius at least as large as that of your largest object. Unlike TopHat, the result
/// depends on the scale of the pixels' values, since a grey level is as high as a pixel is wide.
///
///     RollingBall{.radius = 50}
struct CLIMG_API RollingBall {
    static constexpr double max_radius = 2000; ///< In pixels.

    Length radius = 50;
    /// For dark objects: the ball rolls on top. The background then ends up at the greatest value
    /// of an unsigned type, and at 0 for any other.
    bool light_background = false;
    bool smooth = true; ///< The ball rolls under the mean of 3 by 3 pixels, and so ignores noise.
    bool only_background = false; ///< Gives the background, instead of subtracting it.

    operator Operation() const;
};

} // namespace climg
