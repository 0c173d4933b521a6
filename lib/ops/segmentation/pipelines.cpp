#include "ops/convolution/convolution.hpp"
#include "ops/segmentation/watershed.hpp"

#include <climg/arrangement.hpp>
#include <climg/expression.hpp>
#include <climg/labels.hpp>
#include <climg/segmentation.hpp>
#include <climg/threshold.hpp>

// The operations that go all the way from intensities to labels.

namespace climg {
namespace segmentation {
namespace {

using ops::reproducible_gaussian;

/// Without doubles, a device would round such pixels to float before all else.
const Node& within_float(Planner& planner, const Node& image) {
    return image.info.type == PixelType::float64
               ? apply(planner, Cast{PixelType::float32}, {&image})
               : image;
}

const Node& plan_voronoi_otsu(Planner& planner, const VoronoiOtsu& sigmas, const Node& given) {
    const Node& image = within_float(planner, given);
    const Shape& shape = image.info.shape;
    const Node& mask =
        apply(planner, reproducible_gaussian(sigmas.outline_sigma) | Threshold{}, {&image});
    const Node& peaks =
        add_summits(planner, checked_connectivity(3, shape),
                    apply(planner, reproducible_gaussian(sigmas.spot_sigma), {&image}));
    const Node& seeds = apply(planner, Operation(input(0) && input(1)) | Label{}, {&peaks, &mask});
    return add_growth(planner, 1, seeds, mask);
}

const Node& plan_segment(Planner& planner, const Segment& segment, const Node& given) {
    return plan_voronoi_otsu(planner, {segment.diameter}, given);
}

} // namespace
} // namespace segmentation

VoronoiOtsu::operator Operation() const {
    return engine::make_operation(*this, segmentation::plan_voronoi_otsu);
}

Segment::operator Operation() const {
    return engine::make_operation(*this, segmentation::plan_segment);
}

} // namespace climg
