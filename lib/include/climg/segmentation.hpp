#pragma once

#include <climg/operation.hpp>
#include <climg/per_axis.hpp>
#include <climg/selection.hpp>

#include <optional>

// Finding objects in intensities. labels.hpp says what masks, labels and connectivities are.

namespace climg {

enum class ReconstructMethod {
    dilation, ///< The seed rises, but never above the mask.
    erosion,  ///< The seed falls, but never below the mask.
};

/// Grey reconstruction, as in scikit-image. It takes two images of one shape, a seed and a mask,
/// and spreads the seed's values for as long as the mask lets them pass. So it brings back the
/// objects that a seed touches, in their full outline:
///
///     gpu.run(Reconstruct{}, {eroded, image})
///
/// A seed beyond the mask is cut off. The result has a type that holds both.
struct CLIMG_API Reconstruct {
    ReconstructMethod method = ReconstructMethod::dilation;
    int connectivity = 3;

    operator Operation() const;
};

/// Makes a mask of the peaks. A peak is a pixel, or a flat patch, whose neighbours are all lower.
/// Use it to count spots, or to find markers for Watershed. A flat image has no peaks. Noise has a
/// great many, so blur first, or give a prominence.
///
///     Gaussian{.sigma = 2} | Maxima{.prominence = 50} | Label{}
struct CLIMG_API Maxima {
    /// Keeps only the peaks from which every way to a higher one dips by at least this much, as
    /// scikit-image's `h_maxima` does.
    std::optional<double> prominence = {};
    int connectivity = 3;

    operator Operation() const;
};

/// Floods a landscape from labelled markers, lowest parts first, and gives each pixel the label
/// that reaches it. A run takes the landscape, the markers, and perhaps a mask to stay within. This
/// splits the touching objects of a mask:
///
///     const Branch mask = Branch::input(), depth = mask | Distance{};
///     const Branch markers = depth | Maxima{.prominence = 1} | Label{};
///     const Operation split = combine(Watershed{}, {depth | -input(), markers, mask});
///
/// It equals scikit-image's, except for ties. docs/segmentation.md has the rule for those.
struct CLIMG_API Watershed {
    int connectivity = 1;

    operator Operation() const;
};

/// Labels bright objects by clEsperanto's Voronoi-Otsu method. It blurs the image twice. The peaks
/// of one blur are the seeds, Otsu's threshold of the other is the mask, and the seeds grow evenly
/// until they fill it. It suits objects of similar brightness on an even background. Otherwise, try
/// Segment.
///
///     VoronoiOtsu{.spot_sigma = 5, .outline_sigma = 1}
struct CLIMG_API VoronoiOtsu {
    PerAxis<Length> spot_sigma = 2;    ///< Raise it if objects are split, lower it if they merge.
    PerAxis<Length> outline_sigma = 2; ///< Raise it for smoother outlines.

    operator Operation() const;
};

/// Finds bright, round objects such as nuclei, splits those that touch, and labels them. It copes
/// with an uneven background, and with dim objects beside bright ones.
///
///     const Image labels = gpu.run(Segment{Length{12, Unit::um}, "DAPI"}, image);
///
/// It is a pipeline of the other operations, which docs/segmentation.md lists.
struct CLIMG_API Segment {
    /// Of a typical object. One plain number counts pixels along x, and the voxel size, if known,
    /// gives the other axes.
    PerAxis<Length> diameter = {};
    Selection channel = {}; ///< By default every channel gets labels of its own.

    operator Operation() const;
};

} // namespace climg
