#include "reference/rearrange.hpp"

#include "core/grid.hpp"
#include "core/parallel.hpp"
#include "core/views.hpp"

#include <cstdlib>

namespace climg::reference {

void rearrange(const ConstImageView& from, const ImageView& to) {
    const Shape& shape = to.shape();
    Axis densest = Axis::x;
    for (const Axis axis : all_axes) {
        if (shape[axis] > 1 && std::abs(from.strides()[axis]) < std::abs(from.strides()[densest])) {
            densest = axis;
        }
    }
    if (densest == Axis::x) {
        copy(from, to);
        return;
    }
    // Each pixel of a row comes from another cache line. In blocks, the next rows find those lines
    // still in the cache.
    Grid blocks{.whole = shape, .block = {.x = 256}};
    blocks.block[densest] = 64;
    parallel_for(blocks.count(), 64, [&](Index begin, Index end) {
        for (Index number = begin; number < end; ++number) {
            copy_serially(from.crop(blocks[number]), to.crop(blocks[number]));
        }
    });
}

} // namespace climg::reference
