#pragma once

#include "ops/restoration/support.hpp"

// A point-spread function, ready for an image: float32 on the image's grid, nowhere negative, with
// a sum of 1 in each channel, and with its centre at index size / 2.

namespace climg::restoration {

const Node& add_measured_psf(Planner& planner, const Node& psf, const ImageInfo& image);

const Node& add_gaussian_psf(Planner& planner, const PerAxis<Length>& sigma,
                             const ImageInfo& image);

} // namespace climg::restoration
