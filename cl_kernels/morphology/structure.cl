// Finds the least of pixel - height under a structure that is not flat. Keys run the other way for
// a maximum, so the same code finds the greatest of pixel + height.
//
// No two neighbours share any work, so a pixel costs one load, subtraction and comparison for each
// element, or *tap*, of the structure. The host cuts the structure into *cells*. For each cell, a
// group loads a tile of the input into local memory, and then goes through that cell's taps.
//
// ITEMS_X         how many work-items of a group lie side by side along x
// COLUMNS, ROWS   how many vectors one work-item makes along x and y
// PITCH, HEIGHT   the most columns and rows of a tile

#define RESULTS ROWS
#include "morphology/filter.cl"

#define ITEMS_Y (GROUP / ITEMS_X)
#define STEP_X (ITEMS_X * LANES)

// A *level* is a key in a form from which a height can be subtracted.
#if PIXEL_IS_FLOAT

#define LEVEL PIXEL
typedef PIXEL Height;
#define to_levels pixel_of
#define from_levels key_of
#define least fmin
#define lowered(levels, height) ((levels) - (height))

#elif PIXEL_BITS <= 16

// There is room to go beyond the type's range, and to saturate only once.
#define LEVEL int
typedef int Height;
#define to_levels VECTOR(convert_int)
#define from_levels(levels) VECTOR(JOIN(convert_, WORD))(clamp(levels, 0, (int)NOTHING))
#define least min
#define lowered(levels, height) ((levels) - (height))

#else

// A height is how far to go down and how far to go up, of which one is 0.
#define LEVEL KEY
typedef JOIN(KEY, 2) Height;
#define to_levels
#define from_levels
#define least min
#define lowered(levels, height) (clamp(levels, (height).x, ~(height).y) - (height).x + (height).y)

#endif

typedef VECTOR(LEVEL) Levels;

#define FOR_COLUMNS(column) UNROLL for (int column = 0; column < COLUMNS; ++column)

// A cell is the x, y and z of its first offset, and the number of its first tap. One more follows
// the last. A tap has a place in the tile, and a height. `reach` is how much wider and higher than
// the block a tile is.
KERNEL structure(FILTER_PARAMETERS, global const int4* cells, global const int* places,
                 global const Height* heights, int first, int end, int2 reach) {
    local LEVEL tile[HEIGHT * PITCH] __attribute__((aligned(128)));

    const Filter filter = this_filter((int3)(COLUMNS * STEP_X, ROWS * ITEMS_Y, 1));
    const int2 item = (int2)((uint)this_item() % ITEMS_X * LANES, (uint)this_item() / ITEMS_X);
    const int valid = divide_up(filter.block.size.y - item.y, ITEMS_Y);

    Levels results[COLUMNS][ROWS];
    FOR_COLUMNS(column) {
        FOR_RESULTS(row) {
            const int3 at = (int3)(item.x + column * STEP_X, item.y + row * ITEMS_Y, 0);
            const bool resumes = filter.resume && at.x < filter.block.size.x && row < valid;
            results[column][row] = to_levels(resumes ? read_output(&filter, at) : (Keys)NOTHING);
        }
    }

    for (int cell = first; cell < end; ++cell) {
        const int3 start = filter.block.origin + cells[cell].xyz;
        synchronize();
        for (int y = item.y; y < ROWS * ITEMS_Y + reach.y; y += ITEMS_Y) {
            const Offset row = locate_row(&filter, start.z, start.y + y);
            for (int x = item.x; x < COLUMNS * STEP_X + reach.x; x += STEP_X) {
                store_lanes(local, LEVEL, to_levels(read_keys(&filter, row, start.x + x)),
                            tile + (y * PITCH + x));
            }
        }
        synchronize();

        const int last = cells[cell + 1].w;
        for (int tap = cells[cell].w; tap < last; ++tap) {
            local const LEVEL* under = tile + (item.y * PITCH + item.x) + places[tap];
            const Height height = heights[tap];
            FOR_COLUMNS(column) {
                FOR_RESULTS(row) {
                    const Levels levels =
                        load_lanes(under + (row * ITEMS_Y * PITCH + column * STEP_X));
                    results[column][row] = least(results[column][row], lowered(levels, height));
                }
            }
        }
    }

    FOR_COLUMNS(column) {
        const int3 at = (int3)(item.x + column * STEP_X, item.y, 0);
        Keys keys[ROWS];
        FOR_RESULTS(row) {
            keys[row] = from_levels(results[column][row]);
        }
        if (at.x < filter.block.size.x) {
            finish(&filter, at, (int3)(0, ITEMS_Y, 0), valid, keys);
        }
    }
}
