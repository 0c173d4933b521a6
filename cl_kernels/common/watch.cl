// Tells a loop when to stop. It copies the result of one round, and raises a flag if any pixel
// differs from the round before. Each pixel costs two loads and one store.
//
// PIXEL   an unsigned integer as wide as a pixel, so that NaN equals itself
// ROWS    how many rows a group handles; it takes COLUMNS pixels of each

#include "common/tile.cl"

KERNEL lower_flag(int4 first_group, global uint* flag) {
    if (this_item() == 0) {
        *flag = 0;
    }
}

KERNEL watch(int4 first_group, global const PIXEL* after, Tile after_tile,
             global const PIXEL* before, Tile before_tile, global PIXEL* output, Tile output_tile,
             global uint* flag) {
    const Block block = this_block(first_group, output_tile, (int3)(COLUMNS, ROWS, 1));
    const Window now = window_of(after_tile, block.volume);
    const Window then = window_of(before_tile, block.volume);
    const Window to = window_of(output_tile, block.volume);
    PIXEL differs = 0;
    for (int y = 0; y < block.size.y; ++y) {
        const int3 at = block.origin + (int3)(0, y, 0);
        for (int x = this_item(); x < block.size.x; x += GROUP) {
            const PIXEL pixel = after[now.start + offset_of(now, at) + x];
            differs |= pixel ^ before[then.start + offset_of(then, at) + x];
            output[to.start + offset_of(to, at) + x] = pixel;
        }
    }
    if (differs != 0) {
        atomic_or(flag, 1);
    }
}
