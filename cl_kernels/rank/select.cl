// What the kernels that select a percentile of each pixel's neighbours have in common. They
// compare keys, among which NaN sorts last. So skipping NaN only lowers the rank that is wanted.
//
// PIXEL      the pixel type
// MAY_FILL   whether the border is a constant one

#define MADE PIXEL
#define SOURCE PIXEL
#define CELL PIXEL
#include "common/columns.cl"
#include "common/ending.cl"
#include "common/keys.cl"

// `first` is the footprint's least offset along x, y and z, and `size` is the size of its box.
// ranks[k] is the rank that is wanted where k neighbours are NaN.
#define SELECT_PARAMETERS                                                                          \
    int4 first_group, global const PIXEL *input, Tile input_tile, global STORED *output,           \
        Tile output_tile, int border, PIXEL fill, ulong8 ending, int4 first, int4 size,            \
        global const int *ranks
