#include "ops/segmentation/look_up.hpp"
#include "ops/segmentation/measuring.hpp"

#include <climg/arrangement.hpp>
#include <climg/expression.hpp>
#include <climg/labels.hpp>
#include <climg/morphology.hpp>

namespace climg {
namespace segmentation {
namespace {

const Node& plan_filter(Planner& planner, const FilterLabels& filter, const Node& input) {
    const Index most = filter.max_size.value_or(std::numeric_limits<Index>::max());
    if (filter.min_size < 0 || most < filter.min_size) {
        throw InvalidArgument(text("the least size is ", filter.min_size, "; expected 0 ",
                                   filter.max_size ? text("to the greatest, ", most) : "or more"));
    }
    const Objects objects = add_measuring(planner, {.box = filter.clear_border}, input);
    const auto new_labels = [=, image = input.info.shape](const Position& at) {
        std::vector<std::uint32_t> kept{0};
        std::vector<Scalar> numbers{0};
        for (const reference::Record& object : objects.in(at)) {
            if (objects.voxels(object) >= filter.min_size && objects.voxels(object) <= most &&
                !(filter.clear_border && objects.touches_border(object, image))) {
                numbers.emplace_back(kept.size());
                kept.push_back(object.label());
            }
        }
        return std::make_shared<const LabelValues>(std::move(kept), numbers, PixelType::uint32);
    };
    const bool is_wide = input.info.type == PixelType::uint32;
    return add_look_up(planner, is_wide ? input : apply(planner, Cast{PixelType::uint32}, {&input}),
                       PixelType::uint32, new_labels);
}

const Node& plan_outlines(Planner& planner, const Outlines& outlines, const Node& given) {
    const double radius = std::sqrt(checked_connectivity(outlines.connectivity, given.info.shape));
    const Node& labels = as_labels(planner, given);
    const Node& spread = apply(planner, Gradient{.footprint = ball(radius)}, {&labels});
    return apply(planner, where(input(1), input(0), 0), {&labels, &spread});
}

} // namespace
} // namespace segmentation

FilterLabels::operator Operation() const {
    return engine::make_operation(*this, segmentation::plan_filter);
}

Outlines::operator Operation() const {
    return engine::make_operation(*this, segmentation::plan_outlines);
}

} // namespace climg
