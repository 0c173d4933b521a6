// Finds the minimum under a rectangle on a CPU device. Its sides are arguments, so a new size needs
// no compiling.
//
// One work-item makes a block, a row at a time, using vectors. Along the row, each round makes a
// key the least of a run that is four times as long, while the row stays in the first-level cache.
// Down the columns it follows van Herk, Gil and Werman: the rows are cut into *segments* as high as
// the rectangle, which then covers the end of one segment and the start of the next. A pixel costs
// four loads for each round, and three comparisons for any height.
//
// CAPACITY   how many keys the block's rows can hold
// WIDEST     the most pixels of a row that a block reads

#define RESULTS 1
#include "morphology/filter.cl"

// The least of a run of `wanted` keys, from those of runs of `length`, of which four cover it.
INLINE Keys least_of_run(local const KEY* keys, int length, int wanted) {
    const int last = wanted - length;
    return min(min(load_lanes(keys), load_lanes(keys + min(length, last))),
               min(load_lanes(keys + min(2 * length, last)), load_lanes(keys + last)));
}

// Reads `count` keys of a row, from column `first` on. `columns` has the offsets of those near a
// border.
INLINE void read_row(const Filter* filter, Offset row, int first, int count,
                     local const Offset* columns, local KEY* keys) {
    for (int x = 0; x < count; x += LANES) {
        Pixels values;
        if (row == FILL) {
            values = filter->fill;
        } else if (holds(along_x(filter->from), first + x, LANES)) {
            values = load_lanes(filter->input + row + (first + x - filter->from.origin.x));
        } else {
            PIXEL pixels[LANES];
            UNROLL for (int lane = 0; lane < LANES; ++lane) {
                pixels[lane] = fetch(filter, row, columns[x + lane]);
            }
            values = load_lanes(pixels);
        }
        *(local Keys*)(keys + x) = to_keys(values, filter->flip);
    }
}

// `corner` is the rectangle's first offset. A work-item makes a block of `block_size`.
KERNEL rectangle(FILTER_PARAMETERS, int4 corner, int2 sides, int2 block_size) {
    local KEY keys[WIDEST + 2 * LANES] __attribute__((aligned(128)));
    local Offset columns[WIDEST + LANES];
    local Keys rows[CAPACITY / LANES];

    const Filter filter = this_filter((int3)(block_size, 1));
    const int3 start = filter.block.origin + corner.xyz;
    const int vectors = divide_up(filter.block.size.x, LANES);
    const int count = vectors * LANES + sides.x - 1;
    for (int x = 0; x < count; x += LANES) {
        const Extent extent = along_x(filter.from);
        for (int i = x; !holds(extent, start.x + x, LANES) && i < x + LANES; ++i) {
            columns[i] = locate(extent, start.x + i, filter.border);
        }
    }

    // A row of the segment holds the least from there to the end of the last segment, until this
    // segment's row replaces it. The row after those holds nothing.
    local Keys* so_far = rows;
    local Keys* segment = rows + vectors;
    for (int i = 0; i < (sides.y + 2) * vectors; ++i) {
        rows[i] = NOTHING;
    }
    for (int y = 1 - sides.y, slot = 0; y < filter.block.size.y; ++y) {
        const Offset row = locate_row(&filter, start.z, start.y + y + sides.y - 1);
        read_row(&filter, row, start.x, count, columns, keys);
        int length = 1;
        for (; 4 * length < sides.x; length *= 4) {
            for (int x = 0; x <= count - 4 * length; x += LANES) {
                *(local Keys*)(keys + x) = least_of_run(keys + x, length, 4 * length);
            }
        }

        local Keys* own = segment + slot * vectors;
        for (int i = 0; i < vectors; ++i) {
            own[i] = least_of_run(keys + i * LANES, length, sides.x);
            so_far[i] = slot == 0 ? own[i] : min(so_far[i], own[i]);
        }
        for (int i = 0; y >= 0 && i < vectors; ++i) {
            const Keys least = min(so_far[i], own[vectors + i]);
            finish(&filter, (int3)(i * LANES, y, 0), 0, 1, &least);
        }

        if (++slot == sides.y) {
            slot = 0;
            for (int i = (sides.y - 1) * vectors - 1; i >= vectors; --i) {
                segment[i] = min(segment[i], segment[i + vectors]);
            }
        }
    }
}
