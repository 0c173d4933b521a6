// Ends the exact mean of integers: it divides their sums, and rounds halves away from zero. A sum
// of 64-bit pixels may not fit in 64 bits, so `halve` first parts them into high and low halves,
// which are summed apart. A pixel costs one or two divisions.
//
// PIXEL   the type of the image
// SUM     the type of the sums: int or long
// RUN     how many pixels a work-item does

#include "common/tile.cl"

#define FOR_PIXELS(x) for (int x = this_item(); x < block.size.x; x += GROUP)
#define ROW_OF(pixels, tile)                                                                       \
    pixels + window_of(tile, block.volume).start +                                                 \
        offset_of(window_of(tile, block.volume), block.origin)

KERNEL halve(int4 first_group, global const PIXEL* input, Tile input_tile, global SUM* output,
             Tile output_tile, int is_high) {
    const Block block = this_block(first_group, output_tile, (int3)(GROUP * RUN, 1, 1));
    input = ROW_OF(input, input_tile);
    output = ROW_OF(output, output_tile);
    FOR_PIXELS(x) {
        output[x] = is_high ? (long)input[x] >> 32 & (PIXEL_IS_SIGNED ? -1L : UINT_MAX)
                            : input[x] & UINT_MAX;
    }
}

// Rounds down, and leaves the remainder in `rest`.
INLINE SUM divide(SUM* rest, SUM count) {
    const SUM quotient = *rest / count - (*rest % count < 0);
    *rest -= quotient * count;
    return quotient;
}

KERNEL quotient(int4 first_group, global const SUM* lows, Tile lows_tile, global const SUM* highs,
                Tile highs_tile, global PIXEL* output, Tile output_tile, int count) {
    const Block block = this_block(first_group, output_tile, (int3)(GROUP * RUN, 1, 1));
    lows = ROW_OF(lows, lows_tile);
    highs = ROW_OF(highs, highs_tile);
    output = ROW_OF(output, output_tile);
    FOR_PIXELS(x) {
        SUM rest = lows[x];
        ulong high = 0;
#if PIXEL_BITS == 64
        SUM carried = highs[x];
        high = (ulong)divide(&carried, count) << 32;
        rest += carried << 32;
#endif
        const PIXEL below = (PIXEL)(high + (ulong)divide(&rest, count));
        const bool is_negative = PIXEL_IS_SIGNED * ((long)below < 0);
        output[x] = below + (2 * rest >= count + is_negative);
    }
}
