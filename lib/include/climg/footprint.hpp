#pragma once

#include <climg/export.hpp>
#include <climg/image.hpp>
#include <climg/per_axis.hpp>
#include <climg/weights.hpp>

#include <memory>
#include <utility>

namespace climg {

namespace ops {
struct Outline;
}

/// The neighbours that a filter looks at. Make one with box(), box_of_size(), ball(), mask() or
/// structure().
class Footprint {
public:
    /// Limits: the radius in pixels, and the rows (z times y) of a ball or mask.
    static constexpr Index max_radius = Index{1} << 20;
    static constexpr Index max_rows = Index{1} << 22;

private:
    friend ops::Outline;
    explicit Footprint(std::shared_ptr<const ops::Outline> outline)
        : outline_(std::move(outline)) {}

    std::shared_ptr<const ops::Outline> outline_;
};

/// A box that spans 2 * floor(radius) + 1 pixels: `box(3)`, `box({0, 10, 10})`.
CLIMG_API Footprint box(PerAxis<Length> radius);

/// A box of any size. As in SciPy, its centre is at index size / 2.
CLIMG_API Footprint box_of_size(PerAxis<Index> size);

/// All offsets d with sum((d / radius)^2) <= 1: a disk, ball or ellipsoid, never an approximation.
CLIMG_API Footprint ball(PerAxis<Length> radius);

/// The pixels of a 2D or 3D image that are not zero, centred at index size / 2.
/// Throws InvalidArgument if there are none.
CLIMG_API Footprint mask(const ConstImageView& pixels);

/// A footprint that is not flat, for grey morphology: SciPy's `structure`. Each neighbour has a
/// height, which an erosion subtracts from its pixel, and a dilation adds. For integer pixels, the
/// heights lose their fractions. Other filters refuse it, unless all its heights are 0.
///
///     Opening{.footprint = structure({{-4, -1, -4}, {-1, 0, -1}, {-4, -1, -4}})}
CLIMG_API Footprint structure(const Weights& heights);

/// The same, but only where `pixels` is not zero. Throws InvalidArgument if it is zero everywhere,
/// or if the two differ in shape.
CLIMG_API Footprint structure(const Weights& heights, const ConstImageView& pixels);

} // namespace climg
