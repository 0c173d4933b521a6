#include "ops/statistics/pieces.hpp"

#include <algorithm>

namespace climg::statistics {

Rows::Rows(engine::Tiles tiles) {
    for (const device::Tile& tile : tiles) {
        places.push_back({tile.offset});
    }
    const Shape& shape = tiles.front().shape();
    size[0] = shape.x;
    std::size_t last = 0;
    for (const Axis axis : {Axis::y, Axis::z, Axis::c}) {
        const Index length = axis == Axis::c ? shape.t * shape.c : shape[axis];
        bool follows_on = true;
        for (std::size_t i = 0; i < tiles.size(); ++i) {
            const Index stride = last == 0 ? 1 : places[i][last];
            follows_on = follows_on && tiles[i].strides[axis] == size[last] * stride;
        }
        if (length > 1 && !follows_on) {
            ++last;
            for (std::size_t i = 0; i < tiles.size(); ++i) {
                places[i][last] = tiles[i].strides[axis];
            }
        }
        size[last] *= length;
    }
}

// A tuning counts four work-items for each core of a CPU. One is enough here, since each group has
// results to clear and to merge.
Pieces::Pieces(const device::Tuning& tuning, int largest_group)
    : group_(std::min(tuning.group, largest_group)), pixels_(group_ == 1 ? 16384 : 16),
      resident_groups_(divide_up(tuning.resident_items, group_ == 1 ? 4 : group_)) {}

device::Program Pieces::program(const char* file, PixelType pixel) const {
    device::Program program(file, group_);
    program.define("PIXEL", pixel).define("PIXELS", pixels_);
    return program;
}

device::Groups Pieces::cover(const Rows::Four& size, double work_per_pixel) const {
    return {.count = {size[3] * size[2], size[1], divide_up(size[0], piece())},
            .work = work_per_pixel * static_cast<double>(std::min(size[0], piece())),
            .iterations = pixels_};
}

Index Pieces::sharers(Index pixels) const {
    const Index least_share = (group_ == 1 ? 8 : 4) * piece();
    const Index most_share = 64 * piece();
    // Whole rounds of the device, so that no group is left to run alone at the end.
    return std::min(divide_up(pixels, least_share),
                    round_up(divide_up(pixels, most_share), resident_groups_));
}

device::Groups Pieces::share(const Rows::Four& size, double work_per_pixel, Index loops) const {
    const Index pixels = size[0] * size[1] * size[2];
    const Index groups = sharers(pixels);
    const Index turns = divide_up(divide_up(size[0], piece()) * size[1] * size[2], groups);
    return {.count = {1, 1, groups},
            .work = work_per_pixel * static_cast<double>(divide_up(pixels, groups)),
            .iterations = turns * (1 + loops * divide_up(std::min(size[0], piece()), group_))};
}

} // namespace climg::statistics
