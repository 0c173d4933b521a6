#pragma once

#include <climg/operation.hpp>
#include <climg/per_axis.hpp>

namespace climg {

/// What deconvolution takes to lie beyond the edge of the image.
enum class DeconvolutionBorder {
    extended, ///< More of the sample, which is estimated too. A constant image stays constant.
    constant, ///< Nothing, as in scikit-image. The edges of a bright image then ring.
};

/// Undoes a microscope's blur, by the method of Richardson and Lucy. The result is float32. The
/// second image is the point-spread function (PSF): the picture of one tiny bead.
///
///     gpu.run(Deconvolve{.iterations = 30, .background = 100}, {stack, read_tiff("psf.tif")})
///     gpu.run(Deconvolve{.psf_sigma = {3, 1.2, 1.2}}, stack)
///
/// The PSF has one channel, or one for each of the image's. Its centre is at index size / 2, and
/// its brightness does not matter. If its voxel size is not the image's, it is resampled, with a
/// notice. Negative pixels count as 0, also with a notice. NaN and infinities are errors.
struct CLIMG_API Deconvolve {
    Index iterations = 20; ///< More give a sharper result, and a noisier one.
    /// The standard deviations of a Gaussian PSF. With these, a run takes no second image.
    PerAxis<Length> psf_sigma = {};
    double background = 0; ///< Is subtracted from every pixel first, such as the camera's offset.
    /// Adds momentum, with which half as many iterations or fewer get as far.
    bool accelerate = false;
    DeconvolutionBorder border = DeconvolutionBorder::extended;

    static constexpr Index max_iterations = 1000;

    operator Operation() const;
};

} // namespace climg
