#include "python/inputs.hpp"

#include "core/views.hpp"

#include <algorithm>

namespace climg::python {

Inputs::Inputs(const Arrays& arrays, std::size_t count, const Places& places, nb::handle spacing) {
    const Spacing voxel = to_spacing(spacing);
    count = std::min(count, arrays.size());
    pixels_.reserve(count);
    images_.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
        const nb::handle array = arrays[i];
        if (nb::isinstance<DeviceImage>(array)) {
            images_.emplace_back(nb::cast<const DeviceImage&>(array));
        } else if (const Pixels& pixels = pixels_.emplace_back(array, places, false, voxel);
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
