// Finds a pixel in a *tile*, which is the part of an image that one buffer holds. Kernels work in
// the coordinates of the whole image, so that no result depends on how it was cut into tiles.
//
// WIDE_OFFSETS   whether offsets need 64 bits, because a volume is very large or there are gaps
//                between its frames

#include "common/base.cl"

#if WIDE_OFFSETS
typedef long Offset;
#else
typedef int Offset;
#endif

// Packed by device::Argument, and unpacked by window_of().
typedef long16 Tile;

// One volume of a tile. An input may run past the image's end and go on at index 0.
typedef struct {
    long start; // the offset of its first pixel in the buffer
    Offset plane_stride;
    Offset row_stride;
    int3 origin;
    int3 size;
    int3 whole; // the size of the image
} Window;

INLINE Window window_of(Tile tile, int volume) {
    Window window;
    window.start = tile.s0 + volume * tile.s1;
#if WIDE_OFFSETS
    // A tile with only some of its buffer's channels has a gap after each frame. Even a test for
    // that would cost other tiles up to 5% on an H100.
    window.start += volume / (int)tile.sd * tile.se;
#endif
    window.plane_stride = (Offset)tile.s2;
    window.row_stride = (Offset)tile.s3;
    window.origin = convert_int3(tile.s456);
    window.size = convert_int3(tile.s789);
    window.whole = convert_int3(tile.sabc);
    return window;
}

// A work-group's share of the output, when launched with device::cover().
typedef struct {
    int volume;
    int3 origin; // in the whole image
    int3 size;   // cut off at the end of the tile
} Block;

INLINE Block this_block(int4 first_group, Tile output, int3 size) {
    const Window window = window_of(output, 0);
    int3 group = this_group(first_group);
    const uint layers = divide_up(window.size.z, size.z);
    Block block;
    block.volume = (uint)group.z / layers;
    group.z -= block.volume * layers;
    block.origin = window.origin + group * size;
    block.size = min(size, window.size - group * size);
    return block;
}

// A tile grown backwards to a multiple of `size`, a power of two, as device::Tile::aligned() does.
INLINE Tile aligned_to(Tile tile, int3 size) {
    const long3 excess = tile.s456 & convert_long3(size - 1);
    tile.s456 -= excess;
    tile.s789 += excess;
    return tile;
}

// The offset from `start` of a pixel, in a window that holds it and does not wrap.
INLINE Offset offset_of(Window window, int3 pixel) {
    pixel -= window.origin;
    return pixel.z * window.plane_stride + pixel.y * window.row_stride + pixel.x;
}
