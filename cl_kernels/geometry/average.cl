// Shrinks one axis by averaging. If n input pixels become m output pixels, output i is the mean of
// the input from i n / m up to (i + 1) n / m. A pixel that lies partly in that span counts in part.
// Each input pixel is read about once.
//
// ALONG_X   1 to shrink x, in which case LANES is 1; 0 to shrink y
// RUN       how many outputs one work-item makes; they lie along the other axis, and so have the
//           same weights

#include "common/real.cl"
#include "common/tile.cl"

// Summing in two stages keeps the rounding error of a long mean small.
#define STAGE 128

KERNEL average(int4 first_group, global const INPUT* input, Tile input_tile, global STORED* output,
               Tile output_tile, ulong8 ending) {
#if ALONG_X
    const int3 across = (int3)(0, 1, 0);
    const Block block = this_block(first_group, output_tile, (int3)(GROUP, RUN, 1));
#define ALONG x
#else
    const int3 across = (int3)(GROUP * LANES, 0, 0);
    const Block block = this_block(first_group, output_tile, (int3)(GROUP * LANES * RUN, 1, 1));
#define ALONG y
#endif
    const Window from = window_of(input_tile, block.volume);
    const Window to = window_of(output_tile, block.volume);
    const int3 pixel = block.origin + (int3)(this_item() * LANES, 0, 0);
    const int3 end = block.origin + block.size;
#define FOR_RUN(i, at)                                                                             \
    UNROLL for (int i = 0; i < RUN; ++i) for (int3 at = pixel + i * across;                        \
                                              at.x < end.x && at.y < end.y; at.x = end.x)

    // In units of 1 / m of an input pixel, every edge is a whole number.
    const int n = from.whole.ALONG;
    const int m = to.whole.ALONG;
    const long start = (long)pixel.ALONG * n;
    int index = start <= INT_MAX ? (int)start / m : (int)(start / m);
    int share = (int)((index + 1L) * m - start);
    const Real scale = 1 / (Real)n;

    Reals totals[RUN];
    UNROLL for (int i = 0; i < RUN; ++i) {
        totals[i] = 0;
    }
    for (int left = n; left > 0;) {
        Reals sums[RUN];
        UNROLL for (int i = 0; i < RUN; ++i) {
            sums[i] = 0;
        }
        for (int count = 0; count < STAGE && left > 0; ++count) {
            const Reals weight = min(share, left) * scale;
            FOR_RUN(i, at) {
                int3 source = at;
                source.ALONG = index;
                const Reals values =
                    read_reals(input + from.start + offset_of(from, source), end.x - at.x);
                sums[i] = multiply_add(weight, values, sums[i]);
            }
            left -= share;
            share = m;
            ++index;
        }
        UNROLL for (int i = 0; i < RUN; ++i) {
            totals[i] += sums[i];
        }
    }
    FOR_RUN(i, at) {
        write_lanes(to_output(totals[i]), output + to.start + offset_of(to, at), end.x - at.x,
                    ending);
    }
}
