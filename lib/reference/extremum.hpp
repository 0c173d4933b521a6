#pragma once

#include "core/axes.hpp"

#include <climg/border.hpp>
#include <climg/image.hpp>

namespace climg {

/// One minimum or maximum filter with its parameters checked and in pixels. This is all that the
/// CPU path and the device share: each works out the footprint's offsets for itself.
struct Extremum {
    enum class Form { box, ball, mask };

    bool maximum = false;
    Form form = Form::box;
    /// The footprint's bounding box. For a ball it is odd, and centred on the ball, but may cut off
    /// what reaches so far beyond the image that it cannot matter.
    Zyx<Index> size = {1, 1, 1};
    /// Element k of the bounding box is the neighbour at offset k - centre.
    Zyx<Index> centre = {};
    /// Negates every offset, as dilation does.
    bool mirrored = false;
    /// Of a ball: it holds k where sum(((k - size / 2) / radius)^2) <= 1 + 1e-9.
    Zyx<double> radius = {};
    /// Of a mask: uint8, `size` large, not all zero.
    std::shared_ptr<const Image> mask = {};
    /// constant, nearest, reflect, mirror or grid_wrap.
    Border border = Border::reflect;
    Scalar fill = 0;
    /// Of a mask that is not flat: float64, `size` large, and whole if the pixels are integers. A
    /// minimum subtracts them from the pixels, and a maximum adds them.
    std::shared_ptr<const Image> heights = {};
};

} // namespace climg
