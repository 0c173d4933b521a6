// Copies a tile from one buffer into another, at one load and one store a pixel. OpenCL has a call
// for copying rectangles, but some drivers get it wrong.
//
// PIXEL   an integer type of the pixel's size
// ROWS    how many rows a group copies; it takes GROUP * LANES pixels of each

#include "common/tile.cl"

KERNEL copy(int4 first_group, global const PIXEL* input, Tile input_tile, global PIXEL* output,
            Tile output_tile) {
    const Block block = this_block(first_group, output_tile, (int3)(GROUP * LANES, ROWS, 1));
    const Window from = window_of(input_tile, block.volume);
    const Window to = window_of(output_tile, block.volume);
    input += from.start + offset_of(from, block.origin);
    output += to.start + offset_of(to, block.origin);
    for (int y = 0; y < block.size.y; ++y) {
        for (int x = this_item(); x < block.size.x; x += GROUP) {
            output[y * to.row_stride + x] = input[y * from.row_stride + x];
        }
    }
}
