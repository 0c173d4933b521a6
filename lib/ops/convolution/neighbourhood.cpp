#include "ops/convolution/neighbourhood.hpp"

#include "ops/morphology/offsets.hpp"
#include "ops/morphology/resolve.hpp"

#include <algorithm>
#include <cmath>

namespace climg::ops {

Extremum resolve_whole(const Footprint& footprint, const PerAxis<Index>& origin, Border border,
                       const Scalar& fill, const ImageInfo& image) {
    Extremum filter = resolve(footprint, origin, border, fill, image);
    for (std::size_t i = 0; filter.form == Extremum::Form::ball && i < 3; ++i) {
        const Index reach = static_cast<Index>(filter.radius[i] * std::sqrt(1 + 1e-9));
        const Index cut = 2 * reach + 1 - filter.size[i];
        filter.size[i] += cut;
        filter.centre[i] += cut / 2;
    }
    return filter;
}

void check_box(const Extremum& filter, Index most_side, Index most_pixels) {
    const auto [z, y, x] = filter.size;
    if (std::max({z, y, x}) > most_side || z * y * x > most_pixels) {
        throw InvalidArgument(text("the footprint spans ", z, 'x', y, 'x', x,
                                   " pixels; expected at most ", most_side, " along an axis, and ",
                                   most_pixels, " in all"));
    }
}

std::vector<Zyx<std::int32_t>> cells_of(const Extremum& filter) {
    std::vector<Zyx<std::int32_t>> cells;
    const auto add_run = [&cells](Index z, Index y, Index first, Index length) {
        for (Index x = first; x < first + length; ++x) {
            cells.push_back({static_cast<std::int32_t>(z), static_cast<std::int32_t>(y),
                             static_cast<std::int32_t>(x)});
        }
    };
    if (filter.form == Extremum::Form::box) {
        for (Index row = 0; row < filter.size[0] * filter.size[1]; ++row) {
            add_run(row / filter.size[1], row % filter.size[1], 0, filter.size[2]);
        }
        return cells;
    }
    const auto [z, y, x] = filter.centre;
    for (const Run& run : runs_of(filter)) {
        add_run(run.z + z, run.y + y, run.x + x, run.length);
    }
    return cells;
}

} // namespace climg::ops
