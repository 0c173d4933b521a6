// Finds the minimum under any footprint on any device, after Urbach and Wilkinson (2008). The
// footprint comes as a table of instructions, so a new one needs no compiling.
//
// A group keeps a tile of the input in local memory, and follows three kinds of instruction:
//
//   LOAD z y x   Fill the tile from the input, at this offset from the group's block.
//   GROW a b     Make each element the least of itself and the two at these offsets. It then
//                stands for a run or a rectangle that is up to three times as long.
//   TAKE a b c   Fold the elements at these offsets into the result.
//
// An offset within the tile is written as y * 65536 + x. A pixel costs about two loads for each run
// of the footprint. For a rectangle, the cost grows only with the logarithm of its sides.
//
// ITEMS_X         how many work-items of a group lie side by side along x
// COLUMNS, ROWS   how many vectors one work-item makes along x and y
// CAPACITY        how many keys a tile can hold

#define RESULTS 1
#include "morphology/filter.cl"

enum { LOAD, GROW, TAKE };

#define ITEMS_Y (GROUP / ITEMS_X)
#define STEP_X (ITEMS_X * LANES)

// A GPU needs the result in registers. A CPU keeps it in its cache.
#if GROUP == 1
#define FOR_OUTPUTS(x, y, result)                                                                  \
    for (int y = 0; y < size.y; ++y)                                                               \
        for (int x = 0, result = y * COLUMNS; x < size.x; x += LANES, ++result)
#else
#define FOR_OUTPUTS(x, y, result)                                                                  \
    UNROLL for (int result = 0; result < ROWS * COLUMNS;                                           \
                ++result) for (int x = item.x + result % COLUMNS * STEP_X,                         \
                               y = item.y + result / COLUMNS * ITEMS_Y,                            \
                               inside = x < size.x && y < size.y;                                  \
                               inside; inside = 0)
#endif

INLINE Keys least_of(local const KEY* a, local const KEY* b, local const KEY* c) {
    return min(min(load_lanes(a), load_lanes(b)), load_lanes(c));
}

// `reach` is how much wider and higher than the block a tile is.
KERNEL sweep(FILTER_PARAMETERS, global const int4* table, int first, int end, int2 reach) {
    // One work-item can grow a tile in place. Several need a second one.
    local KEY tiles[GROUP == 1 ? 1 : 2][CAPACITY] __attribute__((aligned(128)));
    local KEY* tile = tiles[0];
    local KEY* spare = tiles[GROUP == 1 ? 0 : 1];

    const Filter filter = this_filter((int3)(COLUMNS * STEP_X, ROWS * ITEMS_Y, 1));
    const int2 size = filter.block.size.xy;
    const int2 item = (int2)((uint)this_item() % ITEMS_X * LANES, (uint)this_item() / ITEMS_X);
    const int pitch = divide_up(size.x + reach.x, LANES) * LANES;
    const int rows = size.y + reach.y;

    Keys results[ROWS * COLUMNS];
    FOR_OUTPUTS(x, y, i) {
        results[i] = filter.resume ? read_output(&filter, (int3)(x, y, 0)) : (Keys)NOTHING;
    }

    for (int next = first; next < end; ++next) {
        const int4 instruction = table[next];
        const int3 offsets = (instruction.yzw >> 16) * pitch + (instruction.yzw & 0xffff);
        if (instruction.x == TAKE) {
            FOR_OUTPUTS(x, y, i) {
                local const KEY* at = tile + (y * pitch + x);
                results[i] =
                    min(results[i], least_of(at + offsets.x, at + offsets.y, at + offsets.z));
            }
            continue;
        }
        if (instruction.x == GROW) {
            const int count = rows * pitch - offsets.y;
            for (int i = this_item() * LANES; i < count; i += GROUP * LANES) {
                store_lanes(local, KEY,
                            least_of(tile + i, tile + i + offsets.x, tile + i + offsets.y),
                            spare + i);
            }
        } else {
            const int3 start = filter.block.origin + instruction.wzy;
            for (int y = item.y; y < rows; y += ITEMS_Y) {
                const Offset row = locate_row(&filter, start.z, start.y + y);
                for (int x = item.x; x < pitch; x += STEP_X) {
                    store_lanes(local, KEY, read_keys(&filter, row, start.x + x),
                                spare + (y * pitch + x));
                }
            }
        }
        synchronize();
        local KEY* const written = spare;
        spare = tile;
        tile = written;
    }

    FOR_OUTPUTS(x, y, i) {
        finish(&filter, (int3)(x, y, 0), 0, 1, results + i);
    }
}
