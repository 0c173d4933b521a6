// Maps an index beyond the edge of an image to the pixel that the chosen border puts there.
// docs/conventions.md shows each border.

#include "common/tile.cl"

// As climg::Border.
enum { CONSTANT, NEAREST, REFLECT, MIRROR, WRAP, GRID_CONSTANT, GRID_WRAP };

// In place of an index or offset: there is no pixel, so take the fill value.
#define FILL (-1)

// One axis of a window.
typedef struct {
    int origin;
    int size;
    int whole;
    Offset stride;
} Extent;

INLINE Extent along_x(Window window) {
    const Extent extent = {window.origin.x, window.size.x, window.whole.x, 1};
    return extent;
}
INLINE Extent along_y(Window window) {
    const Extent extent = {window.origin.y, window.size.y, window.whole.y, window.row_stride};
    return extent;
}
INLINE Extent along_z(Window window) {
    const Extent extent = {window.origin.z, window.size.z, window.whole.z, window.plane_stride};
    return extent;
}

// The pixel that an index stands for in an image of `length`, or FILL.
INLINE int fold(int index, int length, int border) {
    if ((uint)index < (uint)length) {
        return index;
    }
    if (border == CONSTANT || border == GRID_CONSTANT) {
        return FILL;
    }
    if (border == NEAREST || length == 1) {
        return clamp(index, 0, length - 1);
    }
    const int period = border == REFLECT ? 2 * length : border == MIRROR ? 2 * length - 2 : length;
    if (index < -period || index >= period) {
        index %= period;
    }
    index += index < 0 ? period : 0;
    return index < length ? index : period - index - (border == REFLECT);
}

// Whether `count` pixels from `index` on are in the window, in a row and clear of any border.
INLINE bool holds(Extent extent, int index, int count) {
    const int room = min(extent.size, extent.whole - extent.origin) - count + 1;
    return (uint)(index - extent.origin) < (uint)max(room, 0);
}

// The offset along one axis of what an index stands for, or FILL. Groups overhang their tiles, and
// so ask for pixels that no result depends on: they get one that is safe to read.
INLINE Offset locate(Extent extent, int index, int border) {
    index = fold(index, extent.whole, border);
    if (index == FILL) {
        return FILL;
    }
    index -= extent.origin;
    index += index < 0 ? extent.whole : 0;
    return min(index, extent.size - 1) * extent.stride;
}

// The sum of two offsets, either of which may be FILL.
INLINE Offset combine(Offset a, Offset b) {
    return (a | b) < 0 ? FILL : a + b;
}
