// Finds the minimum under a small disk, or under a mask whose rows are centred runs, on a CPU
// device. The host writes the footprint into the program as code.
//
// The method and the cost are those of march.cl, but one work-item does a whole block, using
// vectors. It takes BATCH rows at a time, so that memory is read and written in long rows. Each
// column of vectors steps down through a batch with its unfinished outputs in registers, and stores
// them until the next batch.
//
// WIDTH, HEIGHT              the size of the footprint
// COLUMNS                    the most vectors that fit across a block
// BATCH                      how many rows are brought into local memory at once
// FOR_PENDING, VISIT_PLANE   as in march.cl, with a row in place of each plane

#define RESULTS 1
#include "morphology/filter.cl"

#define PITCH ((COLUMNS + (WIDTH + LANES - 2) / LANES) * LANES)

// `corner` is the footprint's first offset. A work-item makes a block of `block_size`.
KERNEL strip(FILTER_PARAMETERS, int4 corner, int2 block_size) {
    local KEY tile[BATCH][PITCH] __attribute__((aligned(128)));
    local Keys aside[COLUMNS][HEIGHT - 1];

    const Filter filter = this_filter((int3)(block_size, 1));
    const int3 start = filter.block.origin + corner.xyz;
    const int2 size = filter.block.size.xy;
    const int columns = divide_up(size.x, LANES);
    for (int c = 0; c < columns; ++c) {
        for (int k = 0; k < HEIGHT - 1; ++k) {
            aside[c][k] = NOTHING;
        }
    }

    // A batch finishes the outputs from y on.
    for (int y = 1 - HEIGHT; y < size.y; y += BATCH) {
        const int rows = min(BATCH, size.y - y);
        for (int b = 0; b < rows; ++b) {
            const Offset row = locate_row(&filter, start.z, start.y + y + b + HEIGHT - 1);
            for (int x = 0; x < columns * LANES + WIDTH - 1; x += LANES) {
                store_lanes(local, KEY, read_keys(&filter, row, start.x + x), tile[b] + x);
            }
        }

        // A result takes the place of keys that no later column reads.
#define AT(y, x) load_lanes(tile[b] + c * LANES + (x))
#define DONE(row, key) store_lanes(local, KEY, key, tile[b] + c * LANES)
#define SETTLE(key)
#define PENDING(name) name
#define TAKE_UP(pending, k) Keys pending = aside[c][k];
#define PUT_ASIDE(pending, k) aside[c][k] = pending;
        for (int c = 0; c < columns; ++c) {
            FOR_PENDING(TAKE_UP);
            UNROLL_BY(1) for (int b = 0; b < rows; ++b) {
                VISIT_PLANE;
            }
            FOR_PENDING(PUT_ASIDE);
        }

        for (int b = max(-y, 0); b < rows; ++b) {
            for (int x = 0; x < size.x; x += LANES) {
                const Keys keys = load_lanes(tile[b] + x);
                finish(&filter, (int3)(x, y + b, 0), 0, 1, &keys);
            }
        }
    }
}
