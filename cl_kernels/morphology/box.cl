// Finds the minimum under a rectangle on a GPU, doing both axes in one pass over memory.
//
// Each work-item first slides a window down one column to make RUN outputs in registers, and leaves
// them in local memory. Then it does the same along one row of those. The RUN windows overlap, so
// the part that they all share is scanned once, and only their ends are added one by one. For a
// side of w pixels, a pixel costs about 1 + w / RUN loads and 3 + w / RUN comparisons.
//
// WIDTH, HEIGHT   the size of the rectangle
// RUN             how many outputs one slide makes: 16 or 32
// SPAN            how many columns local memory holds: a multiple of 32, and at least `columns` +
//                 WIDTH - 1

#define RESULTS 16
#include "morphology/filter.cl"

// Narrow keys are packed when there are many rows of them.
#if RUN > 16
typedef KEY Cell;
#else
typedef WORD Cell;
#endif
// An odd number of words puts the rows of a column in different banks.
#define PITCH (SPAN + (sizeof(Cell) < 4 ? 4 / (int)sizeof(Cell) : 1))

// How many windows of this size have an element in common, as a power of two.
#define SHARING(size)                                                                              \
    ((size) >= RUN  ? RUN                                                                          \
     : (size) >= 16 ? 16                                                                           \
     : (size) >= 8  ? 8                                                                            \
     : (size) >= 4  ? 4                                                                            \
     : (size) >= 2  ? 2                                                                            \
                    : 1)

// keys[i] = the least of key(i) to key(i + size - 1), for each i below RUN.
#define SLIDE(keys, size, key)                                                                     \
    UNROLL for (int first = 0; first < RUN; first += SHARING(size)) {                              \
        const int last = first + SHARING(size) - 1;                                                \
        Keys least = key(last);                                                                    \
        UNROLL_BY(16) for (int i = last + 1; i < first + (size); ++i) {                            \
            least = min(least, key(i));                                                            \
        }                                                                                          \
        keys[last] = least;                                                                        \
        UNROLL for (int i = 1; i < SHARING(size); ++i) {                                           \
            keys[last - i] = min(keys[last - i + 1], key(last - i));                               \
        }                                                                                          \
        least = NOTHING;                                                                           \
        UNROLL for (int i = 1; i < SHARING(size); ++i) {                                           \
            least = min(least, key(first + i + (size)-1));                                         \
            keys[first + i] = min(keys[first + i], least);                                         \
        }                                                                                          \
    }

// `corner` is the rectangle's first offset. A group makes RUN rows of `columns`, a multiple of RUN.
KERNEL box(FILTER_PARAMETERS, int4 corner, int columns) {
    local Offset rows[RUN + HEIGHT - 1] __attribute__((aligned(16)));
#if WIDTH > 1
    local Cell tile[RUN * PITCH];
#endif
    const Filter filter = this_filter((int3)(columns, RUN, 1));
    const int3 start = filter.block.origin + corner.xyz;
    const int width = filter.block.size.x;
    const int3 down = (int3)(0, 1, 0);

    for (int y = this_item(); y < RUN + HEIGHT - 1; y += GROUP) {
        rows[y] = locate_row(&filter, start.z, start.y + y);
    }
    synchronize();

    Keys keys[RUN];
    for (int x = this_item(); x < width + WIDTH - 1; x += GROUP) {
        const Offset column = locate(along_x(filter.from), start.x + x, filter.border);
        // This adds 0, but keeps compilers from holding the whole table in registers across the
        // loop.
        local const Offset* table = rows + (x >> 28) * 4;
#define BELOW(y) to_keys(fetch(&filter, column, table[y]), filter.flip)
        SLIDE(keys, HEIGHT, BELOW)
#if WIDTH == 1
        UNROLL for (int y = 0; y < RUN; y += RESULTS) {
            finish(&filter, (int3)(x, y, 0), down, filter.block.size.y - y, keys + y);
        }
#else
        UNROLL for (int y = 0; y < RUN; ++y) {
            tile[y * PITCH + x] = keys[y];
        }
#endif
    }

#if WIDTH > 1
    synchronize();
    // In place, from left to right: a round overwrites nothing that a later one reads.
    for (int left = 0; left < width; left += GROUP) {
        const int x = left + this_item() / RUN * RUN;
        local Cell* row = tile + this_item() % RUN * PITCH + min(x, SPAN - RUN);
        if (x < width) {
#define BESIDE(i) (Keys) row[i]
            SLIDE(keys, WIDTH, BESIDE)
        }
        synchronize();
        if (x < width) {
            UNROLL for (int i = 0; i < RUN; ++i) {
                row[i] = keys[i];
            }
        }
    }
    synchronize();

    for (int x = this_item(); x < width; x += GROUP) {
        UNROLL_BY(1) for (int y = 0; y < RUN; y += RESULTS) {
            FOR_RESULTS(i) {
                keys[i] = tile[(y + i) * PITCH + x];
            }
            finish(&filter, (int3)(x, y, 0), down, filter.block.size.y - y, keys);
        }
    }
#endif
}
