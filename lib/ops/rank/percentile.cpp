#include "engine/reach.hpp"
#include "ops/convolution/neighbourhood.hpp"
#include "ops/rank/selector.hpp"
#include "reference/rank.hpp"

#include <climg/filters.hpp>

namespace climg {
namespace {

const engine::Node& plan_percentile(engine::Planner& planner, const Percentile& percentile,
                                    const engine::Node& image) {
    const double percent = percentile.percent;
    if (!(percent >= 0 && percent <= 100)) {
        throw InvalidArgument(text("percent is ", percent, "; expected 0 to 100"));
    }
    const Extremum filter = ops::resolve_whole(percentile.footprint, percentile.origin,
                                               percentile.border, percentile.fill, image.info);
    ops::check_box(filter, Percentile::max_side, Percentile::max_pixels);

    engine::Step step{.inputs = {&image}, .output = image.info};
    step.needs = [bounds = ops::bounds_of(filter), whole = image.info.shape,
                  border = filter.border](std::size_t, const Region& output) {
        return engine::reach(output, bounds.first, bounds.last, whole, border);
    };
    if (const device::Tuning* tuning = planner.tuning()) {
        ops::Selector selector(filter, percent, planner.stored(image.info.type));
        if (!try_network(step, *tuning, selector) && !try_shifting(step, *tuning, selector)) {
            add_planes(step, *tuning, std::move(selector));
        }
        step.takes_ending = true;
    } else {
        step.on_host = [=](engine::InputWindows inputs, const OutputWindow& output) {
            reference::percentile(filter, percent, inputs.front(), output);
        };
        step.scratch = [=](const Shape&, const Shape& output) {
            return reference::percentile_scratch(filter, output);
        };
    }
    return planner.add(std::move(step));
}

} // namespace

Percentile::operator Operation() const {
    return engine::make_operation(*this, plan_percentile);
}

Median::operator Operation() const {
    return Percentile{50, footprint, border, fill, origin};
}

} // namespace climg
