#include "python/inputs.hpp"

#include "core/views.hpp"
#include "engine/runtime.hpp"
#include "python/stored.hpp"

#include <algorithm>

namespace climg::python {

std::size_t budget_of(const Context& context) {
    return engine::Access::runtime(context).budget();
}

Inputs::Inputs(const Job& job, const Arrays& arrays, const Context& context) {
    const std::size_t count = std::min(job.operation.arity(), arrays.size());
    pixels_.reserve(count);
    images_.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
        const nb::handle array = arrays[i];
        if (nb::isinstance<DeviceImage>(array)) {
            images_.emplace_back(nb::cast<const DeviceImage&>(array));
        } else if (is_stored(array)) {
            sources_.push_back(
                stored_source(array, job.placement, job.metadata_of(i), budget_of(context)));
            images_.emplace_back(*sources_.back());
        } else if (const Pixels& pixels =
                       pixels_.emplace_back(array, job.places, false, job.metadata_of(i));
                   pixels.swapped()) {
            sources_.push_back(to_source({pixels.view().info(), {{Position{}, pixels}}}));
            images_.emplace_back(*sources_.back());
        } else {
            images_.emplace_back(pixels.view());
        }
    }
}

bool Inputs::hides_overlap(const ImageView& output) const {
    return std::any_of(pixels_.begin(), pixels_.end(), [&](const Pixels& pixels) {
        return pixels.swapped() && may_overlap(pixels.view(), output);
    });
}

} // namespace climg::python
