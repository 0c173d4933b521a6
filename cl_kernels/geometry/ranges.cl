// Finds between which two pixels the coordinates in each *patch* of a field lie, so that a tile of
// a warp need load only that part of its input. A work-item does one patch, at one load a pixel.
//
// PATCH   the side of a patch along y and x; patches are aligned in the whole image

#include "geometry/field.cl"

// A coordinate is left out if it is NaN, or a pixel or more beyond `limits`. The range of a patch
// without any others runs backwards.
KERNEL ranges(int4 first_group, global const FIELD* field, Tile field_tile, global int2* ranges,
              int2 limits) {
    const Window window = window_of(field_tile, 0);
    const int3 size = (int3)(PATCH, PATCH, 1);
    const int3 patches = (window_of(aligned_to(field_tile, size), 0).size + size - 1) / size;
    int3 patch = this_group(first_group);
    patch.x = patch.x * GROUP + this_item();
    if (patch.x >= patches.x) {
        return;
    }
    const int3 corner = (window.origin & -size) + patch * size;
    const int3 begin = max(corner, window.origin);
    const int3 end = min(corner + size, window.origin + window.size);

    int2 range = (int2)(INT_MAX, INT_MIN);
    for (int y = begin.y; y < end.y; ++y) {
        for (int x = begin.x; x < end.x; ++x) {
            const FIELD value = field[window.start + offset_of(window, (int3)(x, y, begin.z))];
            const Given given = clipped(value);
            if (!is_missing(value) && above(given) >= limits.x && below(given) <= limits.y) {
                range = (int2)(min(range.x, below(given)), max(range.y, above(given)));
            }
        }
    }
    ranges[((long)patch.z * patches.y + patch.y) * patches.x + patch.x] = range;
}
