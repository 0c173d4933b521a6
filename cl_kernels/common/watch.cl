// Copies the result of a loop's round, and raises a flag if it differs from the round before: two
// loads and one store a pixel.
//
// PIXEL   an unsigned integer as wide as a pixel, so that NaN equals itself
// ROWS    how many rows a group does

#include "common/tile.cl"

KERNEL lower_flag(int4 first_group, global uint* flag) {
    if (this_item() == 0) {
        *flag = 0;
    }
}

KERNEL watch(int4 first_group, global const PIXEL* after, Tile after_tile,
             global const PIXEL* before, Tile before_tile, global PIXEL* output, Tile output_tile,
             global uint* flag) {
    const Block block = this_block(first_group, output_tile, (int3)(GROUP, ROWS, 1));
    const Window now = window_of(after_tile, block.volume);
    const Window then = window_of(before_tile, block.volume);
    const Window to = window_of(output_tile, block.volume);
    bool differs = false;
    for (int y = 0; y < block.size.y && this_item() < block.size.x; ++y) {
        const int3 at = block.origin + (int3)(this_item(), y, 0);
        const PIXEL pixel = after[now.start + offset_of(now, at)];
        differs |= pixel != before[then.start + offset_of(then, at)];
        output[to.start + offset_of(to, at)] = pixel;
    }
    if (differs) {
        atomic_or(flag, 1);
    }
}
