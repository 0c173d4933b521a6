// Walks through a tile, for the kernels that look at each pixel by itself.
//
// The host first merges any axes that follow each other in memory, so a dense tile becomes one long
// row. Rows are cut into *pieces*, and a group works on one piece at a time. Pixels are handled as
// keys (see common/keys.cl), so all arithmetic is on integers.
//
// PIXELS   how many pixels one work-item takes from a piece

#include "common/keys.cl"

#define PIECE (GROUP * PIXELS)

// A tile comes as a size (pixels, rows, planes, volumes) and a place (its first pixel's offset, and
// the strides of the last three).
typedef struct {
    long4 at;
    int count;
} Piece;

INLINE Piece piece_at(long4 size, long column, uint row, uint layer) {
    const uint volume = layer / (uint)size.s2;
    Piece piece;
    piece.at = (long4)(column * PIECE, (long)row, layer - volume * size.s2, (long)volume);
    piece.count = (int)min((long)PIECE, size.s0 - piece.at.s0);
    return piece;
}

INLINE long start_of(Piece piece, long4 place) {
    return place.s0 + piece.at.s0 + piece.at.s1 * place.s1 + piece.at.s2 * place.s2 +
           piece.at.s3 * place.s3;
}

// Says VISIT(index, pixel) for this work-item's share of a piece.
#if GROUP == 1
#define visit_piece(pixels, count, VISIT)                                                          \
    UNROLL_BY(8) for (int i = 0; i < (count); ++i) {                                               \
        VISIT(i, (pixels)[i]);                                                                     \
    }
#else
// In a whole piece every load is issued before the first is needed, which hides their latency.
#define visit_piece(pixels, count, VISIT)                                                          \
    if ((count) == PIECE) {                                                                        \
        PIXEL held[PIXELS];                                                                        \
        UNROLL for (int i = 0; i < PIXELS; ++i) {                                                  \
            held[i] = ((pixels) + this_item())[i * GROUP];                                         \
        }                                                                                          \
        UNROLL for (int i = 0; i < PIXELS; ++i) {                                                  \
            VISIT((long)this_item() + i * GROUP, held[i]);                                         \
        }                                                                                          \
    } else {                                                                                       \
        UNROLL_BY(1) for (int i = this_item(); i < (count); i += GROUP) {                          \
            VISIT(i, (pixels)[i]);                                                                 \
        }                                                                                          \
    }
#endif

// The same for all the pieces of one volume that fall to this group, when `groups` take turns.
#define visit_share(first_group, groups, input, size, place, VISIT)                                \
    const uint columns = (uint)((size.s0 + PIECE - 1) / PIECE);                                    \
    const uint pieces = columns * (uint)(size.s1 * size.s2);                                       \
    for (uint number = this_group(first_group).x; number < pieces; number += groups) {             \
        const uint row = number / columns;                                                         \
        const Piece piece =                                                                        \
            piece_at(size, number % columns, row % (uint)size.s1, row / (uint)size.s1);            \
        global const PIXEL* pixels = input + start_of(piece, place);                               \
        visit_piece(pixels, piece.count, VISIT)                                                    \
    }
