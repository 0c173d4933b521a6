// Reads LANES neighbouring columns of an image, row after row. The columns may lie beyond the
// image's edge, and the border is worked out only once for all rows.
//
// SOURCE     the type of the pixels, and
// CELL       the type that they are converted to; the file that includes this one defines both
// MAY_FILL   whether the border is a constant one

#include "common/border.cl"

// How far to unroll a loop over rows. A GPU hides the wait for memory only if many loads are under
// way.
#if GROUP > 1
#define LOADS_AT_ONCE 16
#else
#define LOADS_AT_ONCE 1
#endif

typedef struct {
    bool is_straight; // whether they lie side by side in memory, from at[0] on
    Offset at[LANES];
} Columns;

INLINE Columns columns_from(Window window, int x, int border) {
    Columns columns;
    columns.is_straight = LANES > 1 && holds(along_x(window), x, LANES);
    for (int lane = 0; lane < (columns.is_straight ? 1 : LANES); ++lane) {
        columns.at[lane] = locate(along_x(window), x + lane, border);
    }
    return columns;
}

// The offset of a row, or FILL.
INLINE Offset locate_row(Window window, int y, int z, int border) {
    return combine(locate(along_y(window), y, border), locate(along_z(window), z, border));
}

// `input` points at the window's first pixel.
INLINE VECTOR(CELL)
    read_columns(global const SOURCE* input, const Columns* columns, Offset row, CELL fill) {
    if (columns->is_straight) {
        return MAY_FILL && row == FILL
                   ? (VECTOR(CELL))fill
                   : VECTOR(JOIN(convert_, CELL))(load_lanes(input + row + columns->at[0]));
    }
    CELL cells[LANES];
    for (int lane = 0; lane < LANES; ++lane) {
        const Offset column = columns->at[lane];
        cells[lane] = MAY_FILL && (row | column) < 0 ? fill : (CELL)(input + column)[row];
    }
    return load_lanes(cells);
}
