// Reduces lines of pixels to one value each: one load and one comparison or compensated addition
// a pixel.
//
// SUMS      whether to add; otherwise MAXIMUM says which extremum to keep
// COLUMNS   for lines along y, how many a work-item reduces; undefined for lines along x

#include "common/real.cl"
#include "common/tile.cl"

#if SUMS

// A sum, and what rounding has taken from it (Knuth's two-sum).
typedef JOIN(REAL, 2) Total;

INLINE Total total_of(INPUT pixel) {
    return (Total)((Real)pixel, 0);
}
INLINE Total merge(Total a, Total b) {
    const Real sum = a.x + b.x;
    const Real from_b = sum - a.x;
    return (Total)(sum, a.y + b.y + ((a.x - (sum - from_b)) + (b.x - from_b)));
}
INLINE OUTPUT finish(Total total, int divisor) {
    return to_output((isfinite(total.x) ? total.x + total.y : total.x) / divisor);
}
#define nothing(first_pixel) total_of(0)

#else

typedef INPUT Total;

INLINE Total merge(Total a, Total b) {
#if INPUT_IS_FLOAT
    if (isnan(a)) {
        return b;
    }
#endif
    return (MAXIMUM ? b > a : b < a) ? b : a;
}
#define total_of(pixel) (pixel)
#define finish(total, divisor) ((OUTPUT)(total))
#define nothing(first_pixel) (first_pixel)

#endif

#ifdef COLUMNS

// Work-items walk down neighbouring columns.
KERNEL project(int4 first_group, global const INPUT* input, Tile input_tile, global OUTPUT* output,
               Tile output_tile, int divisor) {
    const Block block = this_block(first_group, output_tile, (int3)(GROUP * COLUMNS, 1, 1));
    const Window from = window_of(input_tile, block.volume);
    const Window to = window_of(output_tile, block.volume);
    const int x = this_item() * COLUMNS;
    const int count = min(COLUMNS, block.size.x - x);
    input += from.start + offset_of(from, block.origin) + x;
    output += to.start + offset_of(to, block.origin) + x;

    Total totals[COLUMNS];
    for (int i = 0; i < count; ++i) {
        totals[i] = total_of(input[i]);
    }
    for (int y = 1; y < from.whole.y; ++y) {
        for (int i = 0; i < COLUMNS && i < count; ++i) {
            totals[i] = merge(totals[i], total_of(input[y * from.row_stride + i]));
        }
    }
    for (int i = 0; i < count; ++i) {
        output[i] = finish(totals[i], divisor);
    }
}

#else

// A group shares one row, and then merges its totals in pairs.
KERNEL project(int4 first_group, global const INPUT* input, Tile input_tile, global OUTPUT* output,
               Tile output_tile, int divisor) {
    local Total totals[GROUP];
    const Block block = this_block(first_group, output_tile, (int3)(1, 1, 1));
    const Window from = window_of(input_tile, block.volume);
    const Window to = window_of(output_tile, block.volume);
    const int item = this_item();
    input += from.start + offset_of(from, block.origin);

    Total total = nothing(input[0]);
    for (int x = item; x < from.whole.x; x += GROUP) {
        total = merge(total, total_of(input[x]));
    }
    totals[item] = total;
    for (int pairs = GROUP / 2; pairs > 0; pairs /= 2) {
        synchronize();
        if (item < pairs) {
            totals[item] = merge(totals[item], totals[item + pairs]);
        }
    }
    if (item == 0) {
        output[to.start + offset_of(to, block.origin)] = finish(totals[0], divisor);
    }
}

#endif
