// Replaces each label by its value in a table. Every pixel costs a load and a store. One that is
// not background costs another load, or a binary search if the labels are too sparse for a plain
// array.
//
// OUTPUT   an unsigned integer as wide as a value
// ROWS     how many rows a group handles; it takes COLUMNS pixels of each

#include "common/tile.cl"

// A dense table has a value for each label from 0 on. A sparse one lists its labels, in order.
KERNEL look_up(int4 first_group, global const uint* input, Tile input_tile, global OUTPUT* output,
               Tile output_tile, global const uint* labels, global const OUTPUT* values, uint count,
               int is_dense) {
    const Block block = this_block(first_group, output_tile, (int3)(COLUMNS, ROWS, 1));
    const Window from = window_of(input_tile, block.volume);
    const Window to = window_of(output_tile, block.volume);
    input += from.start + offset_of(from, block.origin);
    output += to.start + offset_of(to, block.origin);
    for (int y = 0; y < block.size.y; ++y) {
        for (int x = this_item(); x < block.size.x; x += GROUP) {
            const uint label = input[y * from.row_stride + x];
            uint place = label < count ? label : 0;
            if (!is_dense && label != 0) {
                place = 0;
                for (uint span = count; span > 1; span -= span / 2) {
                    place += labels[place + span / 2] <= label ? span / 2 : 0;
                }
                place = labels[place] == label ? place : 0;
            }
            output[y * to.row_stride + x] = values[place];
        }
    }
}
