#include "engine/room.hpp"

namespace climg::engine {

bool Room::grants(const Shape& part, std::size_t bytes) {
    asked_ = true;
    if (bytes > bytes_ || bytes == unlimited || part.z > chunk_.z || part.y > chunk_.y ||
        part.x > chunk_.x) {
        return false;
    }
    granted_ = std::max(granted_, bytes);
    return true;
}

Grid Room::blocks(const Shape& image, const Cost& cost) {
    Grid grid{.whole = volume_of(image)};
    for (const Axis axis : spatial_axes) {
        grid.block[axis] = std::min(image[axis], chunk_[axis]);
    }
    if (grid.count() == 1 && grants(grid.block, cost(grid.block))) {
        return grid;
    }
    constexpr std::size_t blocks_in_a_tile = 4;
    // With more blocks than this, a run would spend its time starting them.
    const Index most_blocks = std::max<Index>(1 << 12, grid.whole.pixels() >> 16);
    const auto fits = [&] {
        const std::size_t bytes = cost(grid.block);
        return bytes < bytes_ / blocks_in_a_tile && grants(grid.block, bytes * blocks_in_a_tile);
    };
    while (!fits() && grid.block.pixels() > 1 && grid.count() < most_blocks) {
        // Cubes have least surface, but long rows are quicker to read.
        constexpr Index long_rows = 16;
        Axis axis = grid.block.z >= grid.block.y ? Axis::z : Axis::y;
        if (grid.block[axis] == 1 || grid.block.x > long_rows * grid.block[axis]) {
            axis = Axis::x;
        }
        grid.block[axis] = divide_up(grid.block[axis], 2);
    }
    return grid;
}

std::optional<Room> Room::smaller() const {
    return granted_ > 0 ? std::optional(Room(granted_ / 2, chunk_)) : std::nullopt;
}

} // namespace climg::engine
