// Finds the minimum under a line of any length, after van Herk (1992) and Gil and Werman (1993).
//
// A work-item makes as many outputs as the line is long. Each of their windows is the end of the
// first window and the start of what follows, so one scan backwards and one forwards serve them
// all: three loads and two stores a pixel, whatever the length.
//
// ALONG_X   1 for a line along x, where a group takes GROUP rows and LANES is 1; 0 for one along y

#define RESULTS 1
#include "morphology/filter.cl"

INLINE Keys keys_at(const Filter* filter, int3 pixel) {
    return read_keys(filter, locate_row(filter, pixel.z, pixel.y), pixel.x);
}

// `corner` is the line's first offset.
KERNEL line(FILTER_PARAMETERS, int4 corner, int length) {
#if ALONG_X
    const Filter filter = this_filter((int3)(length, GROUP, 1));
    const int3 step = (int3)(1, 0, 0);
    const int3 place = (int3)(0, this_item(), 0);
    const int count = filter.block.size.x;
#else
    const Filter filter = this_filter((int3)(GROUP * LANES, length, 1));
    const int3 step = (int3)(0, 1, 0);
    const int3 place = (int3)(this_item() * LANES, 0, 0);
    const int count = filter.block.size.y;
#endif
    if (place.x >= filter.block.size.x || place.y >= filter.block.size.y) {
        return;
    }
    const int3 start = filter.block.origin + place + corner.xyz;

    Keys least = NOTHING;
    for (int i = length - 1; i >= 0; --i) {
        least = min(least, keys_at(&filter, start + i * step));
        if (i < count) {
            write_pixels(&filter, place + i * step, to_pixels(least, filter.flip));
        }
    }
    least = NOTHING;
    for (int i = 0; i < count; ++i) {
        const int3 at = place + i * step;
        const Keys keys = min(least, read_output(&filter, at));
        finish(&filter, at, 0, 1, &keys);
        least = min(least, keys_at(&filter, start + (length + i) * step));
    }
}
