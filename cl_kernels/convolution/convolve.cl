// Replaces each pixel by a weighted sum of its neighbours along one axis, for Gaussians and for the
// spline prefilter. A pixel costs TAPS multiply-adds. They are always done in the same order, so
// the tiling changes no bit.
//
// The output may be longer than the input by `padding` pixels at each end. The sums then run over
// the padded line, and `padded_border` says what lies beyond that.
//
// TAPS      how many weights there are; the middle one is for the pixel itself
// RUN       how many vectors of output one work-item makes
// ITEMS_X   for a sum along x, how many work-items lie side by side; undefined for a sum along y

#include "common/border.cl"
#include "common/real.cl"

// Longer sums come through local memory in segments of this many taps.
#define SEGMENT (TAPS < 128 ? TAPS : 128)

// `edge` is the border, the padding, and the padded line's border.
INLINE Offset locate_tap(Extent extent, int index, int4 edge) {
    if (edge.y > 0) {
        index = fold(index, extent.whole + 2 * edge.y, edge.z) - edge.y;
    }
    return locate(extent, index, edge.x);
}

#ifdef ITEMS_X

#define STEP (ITEMS_X * LANES)
#define ITEMS_Y (GROUP / ITEMS_X)
#define PITCH (RUN * STEP + SEGMENT - 1 + LANES)

// Rows are converted once, into local memory, and each tap is then a load from there.
KERNEL convolve(int4 first_group, global const INPUT* input, Tile input_tile, global OUTPUT* output,
                Tile output_tile, global const Real* weights, int4 edge, Real fill) {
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
    for (int first = 0; first < TAPS; first += SEGMENT) {
        const int start = pixel.x + x + first - TAPS / 2;
        synchronize();
        if (holds(columns, start - x - edge.y, PITCH - 1)) {
            UNROLL for (int i = 0; i < PITCH - LANES; i += STEP) {
                if (i + x < PITCH - LANES) {
                    store_lanes(local, REAL,
                                read_reals(input + (start - edge.y - columns.origin + i), LANES),
                                row + i);
                }
            }
        } else {
            for (int i = 0; i + x < PITCH - LANES; i += STEP) {
                if (holds(columns, start + i - edge.y, LANES)) {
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
        for (int tap = 0; tap < min(SEGMENT, TAPS - first); ++tap) {
            const Reals weight = weights[first + tap];
            UNROLL for (int i = 0; i < RUN; ++i) {
                sums[i] = multiply_add(weight, load_lanes(row + (i * STEP + tap)), sums[i]);
            }
        }
    }
    UNROLL for (int i = 0; i < RUN; ++i) {
        const int column = x + i * STEP;
        if (column < block.size.x && y < block.size.y) {
            write_reals(sums[i], output + column, block.size.x - column);
        }
    }
}

#else

// A work-item slides down a column, so that each load serves RUN sums.
KERNEL convolve(int4 first_group, global const INPUT* input, Tile input_tile, global OUTPUT* output,
                Tile output_tile, global const Real* weights, int4 edge, Real fill) {
    local Offset rows[SEGMENT + RUN - 1];
    const Block block = this_block(first_group, output_tile, (int3)(GROUP * LANES, RUN, 1));
    const Window from = window_of(input_tile, block.volume);
    const Window to = window_of(output_tile, block.volume);
    const int x = this_item() * LANES;
    const int count = block.size.x - x;
    const int3 pixel = block.origin + (int3)(min(x, block.size.x - 1), 0, 0);
    input += from.start + offset_of(from, (int3)(pixel.x, from.origin.y, pixel.z));
    output += to.start + offset_of(to, pixel);
#define ROW(i) (rows[i] == FILL ? (Reals)fill : read_reals(input + rows[i], count))

    Reals sums[RUN];
    UNROLL for (int i = 0; i < RUN; ++i) {
        sums[i] = 0;
    }
    for (int first = 0; first < TAPS; first += SEGMENT) {
        synchronize();
        for (int i = this_item(); i < SEGMENT + RUN - 1; i += GROUP) {
            rows[i] = locate_tap(along_y(from), pixel.y + first + i - TAPS / 2, edge);
        }
        synchronize();

        const int taps = count > 0 ? min(SEGMENT, TAPS - first) : 0;
        Reals window[2 * RUN - 1];
        UNROLL for (int i = 0; i < RUN - 1; ++i) {
            window[i] = ROW(i);
        }
        for (int tap = 0; tap < taps; tap += RUN) {
            UNROLL for (int i = 0; i < RUN; ++i) {
                window[RUN - 1 + i] = tap + i < taps ? ROW(tap + RUN - 1 + i) : 0;
            }
            UNROLL for (int k = 0; k < RUN; ++k) {
                if (tap + k < taps) {
                    const Reals weight = weights[first + tap + k];
                    UNROLL for (int i = 0; i < RUN; ++i) {
                        sums[i] = multiply_add(weight, window[i + k], sums[i]);
                    }
                }
            }
            UNROLL for (int i = 0; i < RUN - 1; ++i) {
                window[i] = window[RUN + i];
            }
        }
    }
    UNROLL for (int i = 0; i < RUN; ++i) {
        if (count > 0 && i < block.size.y) {
            write_reals(sums[i], output + i * to.row_stride, count);
        }
    }
}

#endif
