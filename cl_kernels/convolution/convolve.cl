// Replaces each pixel by a weighted sum of its neighbours along one axis, for every filter that
// can be done an axis at a time. A pixel costs one multiply-add for each weight. They are always
// done in the same order, so the tiling changes no bit. The number of weights is an argument, so a
// new width of blur need not wait for the compiler.
//
// RUN       how many vectors of output one work-item makes
// ITEMS_X   for a sum along x, how many work-items lie side by side; undefined for a sum along y
// COLUMNS   for a sum along y, how many vectors a work-item makes along x: 1, unless GROUP is
// TAPS      the number of weights if it is compiled in, which saves a GPU a fifth of the time, or 0

#define COUNTS(weight) 1
#include "convolution/slide.cl"
#include "convolution/taps.cl"

// Longer sums come through local memory in segments of this many taps.
#define SEGMENT (256 / RUN * RUN)

#ifdef ITEMS_X

#define STEP (ITEMS_X * LANES)
#define ITEMS_Y (GROUP / ITEMS_X)
// On a GPU, RUN is odd, and this puts all that a row of work-items reads in different banks.
#define PITCH ((RUN * STEP + SEGMENT + LANES + 31) / 32 * 32 + ITEMS_X % 32 / 2 * 2)

// Rows are converted once, into local memory.
KERNEL convolve(SUM_PARAMETERS, global const Real* weights, int given_taps) {
    const int all_taps = TAPS > 0 ? TAPS : given_taps;
    local Real rows[ITEMS_Y][PITCH];
    const Block block = this_block(first_group, output_tile, (int3)(RUN * STEP, ITEMS_Y, 1));
    const Window from = window_of(input_tile, block.volume);
    const Window to = window_of(output_tile, block.volume);
    const Extent columns = along_x(from);
    const int x = (uint)this_item() % ITEMS_X * LANES;
    const int y = (uint)this_item() / ITEMS_X;
    const int3 pixel = block.origin + (int3)(0, min(y, block.size.y - 1), 0);
    input += from.start + offset_of(from, (int3)(from.origin.x, pixel.yz));
    output += to.start + offset_of(to, pixel);
    local Real* row = rows[y] + x;

    Reals sums[RUN];
    UNROLL for (int i = 0; i < RUN; ++i) {
        sums[i] = 0;
    }
    for (int first = 0; first < all_taps; first += SEGMENT) {
        const int start = pixel.x + x + first - all_taps / 2 + edge.w;
        const int taps = min(SEGMENT, all_taps - first);
        const int count = block.size.x + taps - 1 - x;
        synchronize();
        if (holds(columns, start - x - edge.y, count + x + LANES - 1)) {
            global const INPUT* pixels = input + (start - edge.y - columns.origin);
            UNROLL for (int i = 0; i < RUN * STEP + SEGMENT - 1; i += STEP) {
                if (i < count) {
                    store_lanes(local, REAL, read_reals(pixels + i, LANES), row + i);
                }
            }
        } else {
            UNROLL_BY(1) for (int i = 0; i < count; i += STEP) {
                if (LANES > 1 && holds(columns, start + i - edge.y, LANES)) {
                    store_lanes(local, REAL,
                                read_reals(input + (start - edge.y - columns.origin + i), LANES),
                                row + i);
                    continue;
                }
                for (int lane = i; lane < i + LANES; ++lane) {
                    const Offset column = locate_tap(columns, start + lane, edge);
                    row[lane] = column == FILL ? fill : (Real)input[column];
                }
            }
        }
        synchronize();
#if GROUP == 1
        for (int tap = 0; tap < taps; ++tap) {
            const Reals weight = weights[first + tap];
            UNROLL for (int i = 0; i < RUN; ++i) {
                sums[i] = multiply_add(weight, load_lanes(row + (i * STEP + tap)), sums[i]);
            }
        }
#else
#define BESIDE(i) (rows[y] + x * RUN)[i]
        ADD_TAPS(sums, weights + first, taps, BESIDE)
#endif
    }
#if GROUP > 1
    // A work-item has made neighbouring sums, but memory is best written by neighbouring
    // work-items.
    synchronize();
    UNROLL for (int i = 0; i < RUN; ++i) {
        BESIDE(i) = sums[i];
    }
    synchronize();
    UNROLL for (int i = 0; i < RUN; ++i) {
        sums[i] = row[i * STEP];
    }
#endif
    UNROLL for (int i = 0; i < RUN; ++i) {
        const int column = x + i * STEP;
        if (column < block.size.x && y < block.size.y) {
            write_lanes(to_output(sums[i]), output + column, block.size.x - column, ending);
        }
    }
}

#else

// A work-item slides down COLUMNS columns in turn.
KERNEL convolve(SUM_PARAMETERS, global const Real* weights, int given_taps) {
    const int all_taps = TAPS > 0 ? TAPS : given_taps;
    local Offset rows[SEGMENT + RUN - 1] __attribute__((aligned(16)));
    const Block block =
        this_block(first_group, output_tile, (int3)(COLUMNS * GROUP * LANES, RUN, 1));
    const Window from = window_of(input_tile, block.volume);
    const Window to = window_of(output_tile, block.volume);
    input += from.start + offset_of(from, (int3)(block.origin.x, from.origin.y, block.origin.z));
    output += to.start + offset_of(to, block.origin);

    for (int c = 0; c < (COLUMNS == 1 ? 1 : divide_up(block.size.x, LANES)); ++c) {
        const int x = (c + this_item()) * LANES;
        const int count = block.size.x - x;
        global const INPUT* column = input + min(x, block.size.x - 1);
#define BELOW(i) (MAY_FILL && rows[i] == FILL ? (Reals)fill : read_reals(column + rows[i], count))
        Reals sums[RUN];
        UNROLL for (int i = 0; i < RUN; ++i) {
            sums[i] = 0;
        }
        for (int first = 0; first < all_taps; first += SEGMENT) {
            const int taps = min(SEGMENT, all_taps - first);
            const bool has_rows = all_taps <= SEGMENT && c > 0;
            synchronize();
            for (int i = this_item(); !has_rows && i < taps + RUN - 1; i += GROUP) {
                rows[i] = locate_tap(along_y(from),
                                     block.origin.y + first + i - all_taps / 2 + edge.w, edge);
            }
            synchronize();
            ADD_TAPS(sums, weights + first, taps, BELOW)
        }
        UNROLL for (int i = 0; i < RUN; ++i) {
            if (count > 0 && i < block.size.y) {
                write_lanes(to_output(sums[i]), output + x + i * to.row_stride, count, ending);
            }
        }
    }
}

#endif
