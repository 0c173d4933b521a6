// Selects a percentile of a small footprint with a fixed series of minima and maxima, which is
// called a *network*. The host writes it for this very footprint and rank.
//
// A group copies its part of the input into local memory. A work-item then makes a short column of
// outputs, which share the sorting of the rows that they have in common. A median costs about 15
// comparisons a pixel for 3x3, 65 for 5x5 and 90 for 3x3x3. Keys of up to 16 bits are compared two
// at a time, the second belonging to a column of outputs further down.
//
// WIDTH, HEIGHT, DEPTH   the size of the footprint's box
// COUNT                  how many pixels the footprint has
// ROWS                   how many words a work-item makes, down a column
// BLOCK_WIDTH            how many columns of outputs a group makes
// NETWORK                statements that READ(row, x) the patch, and set results[0 to ROWS - 1]

#include "morphology/words.cl"
#include "rank/select.cl"

// The patch is the input that a group needs, with the rows of one plane after those of another.
#define PLANE_ROWS (ROWS + HEIGHT - 1)
#define PATCH_ROWS (DEPTH * PLANE_ROWS)
#define PITCH ((BLOCK_WIDTH + WIDTH - 1 + LANES - 1) / LANES * LANES)

#define READ(row, column) load_lanes(patch + ((row)*PITCH + (column)) + x)

#if LANES == 1
#define any_lane(truth) (truth)
#else
#define any_lane any
#endif

#if PIXEL_IS_FLOAT

// How many keys of the footprint at `corner` are less than `bound`.
INLINE int count_below(local const WORD* corner, global const int2* cells, WORD bound) {
    int count = 0;
    UNROLL_BY(1) for (int i = 0; i < COUNT; ++i) {
        count += corner[cells[i].y * PITCH + cells[i].x] < bound;
    }
    return count;
}

// A network has one rank, so a pixel with NaN among its neighbours is done again, bit by bit.
INLINE void redo_if_nan(local const WORD* corner, global const int2* cells, global const int* ranks,
                        global STORED* output, ulong8 ending) {
    const int nans = COUNT - count_below(corner, cells, INFINITE_KEY + 1);
    if (nans == 0) {
        return;
    }
    WORD key = 0;
    UNROLL_BY(1) for (WORD bit = TOP_BIT; bit != 0; bit >>= 1) {
        key |= count_below(corner, cells, key | bit) <= ranks[nans] ? bit : 0;
    }
    PIXEL pixels[LANES];
    store_lanes(private, PIXEL, pixel_of((Keys)key), pixels);
    *output = ended(pixels[0], ending);
}

#endif

// `cells` holds the column and the patch's row of each pixel of the footprint.
KERNEL network(SELECT_PARAMETERS, global const int2* cells) {
    local Offset rows[PATCH_ROWS * PER_WORD];
    local WORD patch[PATCH_ROWS * PITCH] __attribute__((aligned(64)));
    local int has_nan;
    const Block block =
        this_block(first_group, output_tile, (int3)(BLOCK_WIDTH, ROWS * PER_WORD, 1));
    const Window from = window_of(input_tile, block.volume);
    const Window to = window_of(output_tile, block.volume);
    const int3 corner = block.origin + first.xyz;
    input += from.start;
    output += to.start + offset_of(to, block.origin);

    for (int i = this_item(); i < PATCH_ROWS * PER_WORD; i += GROUP) {
        const int row = i / PER_WORD;
        rows[i] = locate_row(from, corner.y + row % PLANE_ROWS + i % PER_WORD * ROWS,
                             corner.z + row / PLANE_ROWS, border);
    }
    if (PIXEL_IS_FLOAT * (this_item() == 0)) {
        has_nan = 0;
    }
    synchronize();
    Keys highest = 0;
    UNROLL_BY(1)
    for (int x = this_item() * LANES; x < block.size.x + WIDTH - 1; x += GROUP * LANES) {
        const Columns columns = columns_from(from, corner.x + x, border);
        UNROLL_BY(LOADS_AT_ONCE) for (int row = 0; row < PATCH_ROWS; ++row) {
#define KEY_IN(h) key_of(read_columns(input, &columns, rows[row * PER_WORD + (h)], fill))
            const Word word = word_of(KEY_IN(0), KEY_IN(1));
            highest = max(highest, word);
            store_lanes(local, WORD, word, patch + row * PITCH + x);
        }
    }
#if PIXEL_IS_FLOAT
    if (any_lane(highest > INFINITE_KEY)) {
        atomic_or(&has_nan, 1);
    }
#endif
    synchronize();

    UNROLL_BY(1) for (int x = this_item() * LANES; x < block.size.x; x += GROUP * LANES) {
        Word results[ROWS];
        NETWORK
        global STORED* row = output + x;
        UNROLL for (int y = 0; y < ROWS * PER_WORD; ++y, row += to.row_stride) {
            if (y < block.size.y) {
                write_lanes(pixel_of(key_in(results[y % ROWS], y / ROWS)), row, block.size.x - x,
                            ending);
            }
        }
    }
#if PIXEL_IS_FLOAT
    UNROLL_BY(1) for (int x = this_item(); has_nan && x < block.size.x; x += GROUP) {
        UNROLL_BY(1) for (int y = 0; y < block.size.y; ++y) {
            redo_if_nan(patch + y * PITCH + x, cells, ranks, output + y * to.row_stride + x,
                        ending);
        }
    }
#endif
}
