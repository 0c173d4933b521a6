#include "python/inputs.hpp"

#include "core/views.hpp"

#include <algorithm>

namespace climg::python {

Inputs::Inputs(const Arrays& arrays, std::size_t count, const Places& places, nb::handle spacing,
               nb::handle channels) {
    const Spacing voxel = to_spacing(spacing);
    count = std::min(count, arrays.size());
    native_.reserve(count);
    images_.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
        const nb::handle array = arrays[i];
        if (nb::isinstance<DeviceImage>(array)) {
            images_.emplace_back(nb::cast<const DeviceImage&>(array));
        } else if (Pixels pixels(array, places, false, voxel, channels); pixels.swapped()) {
            Swapped& swapped =
                swapped_.emplace_back(Swapped{{pixels.view().info(), {{Position{}, pixels}}}});
            swapped.source = to_source(swapped.pieces);
            images_.emplace_back(*swapped.source);
        } else {
            images_.emplace_back(native_.emplace_back(std::move(pixels)).view());
        }
    }
}

bool Inputs::hides_overlap(const ImageView& output) const {
    return std::any_of(swapped_.begin(), swapped_.end(), [&](const Swapped& swapped) {
        return may_overlap(swapped.pieces.blocks.front().second.view(), output);
    });
}

} // namespace climg::python
