// Finds the pixels that a weighted sum reads, which are called its *taps*.
//
// The output may be longer than the input by some padding at each end. The sums then run over the
// padded line, and a second border says what lies beyond that.

#include "common/border.cl"
#include "common/real.cl"

// `edge` is the border, the padding, the padded line's border, and the middle weight's offset.
#define SUM_PARAMETERS                                                                             \
    int4 first_group, global const INPUT *input, Tile input_tile, global STORED *output,           \
        Tile output_tile, int4 edge, Real fill, ulong8 ending

INLINE Offset locate_tap(Extent extent, int index, int4 edge) {
    if (edge.y > 0) {
        index = fold(index, extent.whole + 2 * edge.y, edge.z) - edge.y;
    }
    return locate(extent, index, edge.x);
}
