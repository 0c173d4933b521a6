// Finds the minimum under a disk, ball or mask on a GPU. The host writes the footprint into the
// program as code.
//
// A work-item steps along z. Each input plane contributes to DEPTH outputs, through a different
// slice of the footprint for each. Those unfinished outputs are called *pending*, and stay in
// registers. In each plane, the work-item finds the minimum under each distinct slice, and folds it
// into the pending outputs that use that slice. The minimum of a long run of pixels is built from
// those of shorter ones, so each pixel of the plane is read only once. For a 2D footprint the host
// exchanges y and z, and each slice is then a single row.
//
// A disk of radius r costs 2r loads from local memory and 4r comparisons a pixel. A ball costs 2r
// (1 + 2r / ROWS) loads. The code for a large ball would take long to compile, so that loops over a
// list of the rings by which its slices differ, and costs 3r^2 loads.
//
// WIDTH, HEIGHT, DEPTH   the size of the footprint
// ITEMS_X                how many work-items of a group lie side by side along x
// ROWS                   how many rows one work-item makes
// BATCH                  how many planes are brought into local memory at once
// UNROLLED               whether the code for one plane is short enough to repeat for each of a
//                        batch
// STAGED                 whether the next batch is loaded into registers early, to hide the wait
//                        for memory
// RESUMES                whether the output already holds the result for other planes of the
//                        footprint
// FOR_PENDING(DO)        calls DO(variable, k) for each pending output, which has seen k + 1 planes
// VISIT_PLANE            folds the keys AT(y, x) into the pending outputs, and calls DONE(row, key)
//                        for the output that has now seen all of its planes
// RINGS                  the offsets that ADD_RING runs through, if VISIT_PLANE uses it

#define RESULTS BATCH
#include "morphology/filter.cl"

#define BLOCK_HEIGHT (GROUP / ITEMS_X * ROWS)
#define PITCH (ITEMS_X + WIDTH - 1)
#define AREA (PITCH * (BLOCK_HEIGHT + HEIGHT - 1))
// The pixels of a plane that one work-item brings in.
#define CELLS ((AREA + GROUP - 1) / GROUP)
#define FOR_CELLS(c)                                                                               \
    UNROLL for (int c = 0; c < CELLS; ++c) if (c < CELLS - 1 || this_item() + c * GROUP < AREA)
#define FOR_BATCH(b) UNROLL for (int b = 0; b < BATCH; ++b)

// VISIT_PLANE says this of the keys that it has found so far. AMD's compiler would otherwise put
// off every comparison until hundreds of loads were done, and run out of registers.
#ifdef __AMDGCN__
#define SETTLE(key) __asm__ volatile("" : : "v"(key));
#else
#define SETTLE(key)
#endif

#ifdef RINGS
// Each ring is padded to a multiple of four.
constant int rings[] __attribute__((aligned(16))) = {RINGS};
#define START_RINGS(keys)                                                                          \
    UNROLL for (int row = 0; row < ROWS; ++row) {                                                  \
        keys[row] = NOTHING;                                                                       \
    }
#define ADD_RING(keys, first, end)                                                                 \
    UNROLL_BY(2) for (int i = first / 4; i < end / 4; ++i) {                                       \
        const int4 at = ((constant int4*)rings)[i];                                                \
        UNROLL for (int y = 0; y < ROWS; ++y) {                                                    \
            keys[y] =                                                                              \
                min(min(min(keys[y], AT(y, at.x)), AT(y, at.y)), min(AT(y, at.z), AT(y, at.w)));   \
        }                                                                                          \
    }
#endif

// The offset within a plane of one cell of the tile, which begins at `start`.
INLINE Offset locate_cell(const Filter* filter, int3 start, uint cell) {
    return combine(locate(along_y(filter->from), start.y + cell / PITCH, filter->border),
                   locate(along_x(filter->from), start.x + cell % PITCH, filter->border));
}

INLINE void read_batch(const Filter* filter, const Offset* cells, int z,
                       PIXEL pixels[CELLS][BATCH]) {
    Offset planes[BATCH];
    const Extent depth = along_z(filter->from);
    if (holds(depth, z, BATCH)) {
        FOR_BATCH(b) {
            planes[b] = (z + b - depth.origin) * depth.stride;
        }
    } else {
        FOR_BATCH(b) {
            planes[b] = locate(depth, z + b, filter->border);
        }
    }
    FOR_CELLS(c) {
        FOR_BATCH(b) {
            pixels[c][b] = fetch(filter, planes[b], cells[c]);
        }
    }
}

// `corner` is the footprint's first offset. A group makes `length` planes.
KERNEL march(FILTER_PARAMETERS, int4 corner, int length) {
    local Keys tile[BATCH][AREA];
#if UNROLLED
    Keys done[ROWS][BATCH];
#define DONE_AT(row, b) done[row][b]
#else
    // Registers cannot be indexed by a loop's counter.
    local Keys done[ROWS][BATCH][GROUP];
#define DONE_AT(row, b) done[row][b][this_item()]
#endif
    const Filter filter = this_filter((int3)(ITEMS_X, BLOCK_HEIGHT, length));
    const int3 start = filter.block.origin + corner.xyz;
    const int x = (uint)this_item() % ITEMS_X;
    const int y = (uint)this_item() / ITEMS_X * ROWS;
    const int rows = x < filter.block.size.x ? filter.block.size.y - y : 0;
    const int3 onward = (int3)(0, 0, 1);

#if STAGED
    Offset cells[CELLS];
    UNROLL for (int c = 0; c < CELLS; ++c) {
        cells[c] = locate_cell(&filter, start, this_item() + c * GROUP);
    }
    PIXEL pixels[CELLS][BATCH];
#endif

#define DECLARE(pending, k) Keys pending = NOTHING;
    FOR_PENDING(DECLARE)
    // A batch finishes the outputs from z on. The march starts early enough for one to start at 0.
    const int run_up = (DEPTH - 1 + BATCH - 1) / BATCH * BATCH;
    for (int z = -run_up; z < filter.block.size.z; z += BATCH) {
        const int first_plane = start.z + z + DEPTH - 1;
#if STAGED
        read_batch(&filter, cells, first_plane, pixels);
#endif
        Pixels others[ROWS][BATCH];
        int valid[ROWS];
        UNROLL for (int row = 0; row < ROWS; ++row) {
            valid[row] = z >= 0 && row < rows ? filter.block.size.z - z : 0;
            read_others(&filter, (int3)(x, y + row, z), onward, valid[row], others[row]);
        }
        synchronize();
#if STAGED
        FOR_CELLS(c) {
            FOR_BATCH(b) {
                tile[b][this_item() + c * GROUP] = to_keys(pixels[c][b], filter.flip);
            }
        }
#else
        UNROLL_BY(1) for (int cell = this_item(); cell < AREA; cell += GROUP) {
            const Offset offset = locate_cell(&filter, start, cell);
            FOR_BATCH(b) {
                const Offset plane = locate(along_z(filter.from), first_plane + b, filter.border);
                tile[b][cell] = to_keys(fetch(&filter, plane, offset), filter.flip);
            }
        }
#endif
        synchronize();

#define AT(y, x) plane[(y)*PITCH + (x)]
#define DONE(row, key) DONE_AT(row, b) = key
#if UNROLLED
        FOR_BATCH(b) {
#else
        UNROLL_BY(1) for (int b = max(1 - DEPTH - z, 0); b < BATCH; ++b) {
#endif
            // Each key is read once. Saying so spares compilers a search that grows quadratically.
            local const volatile Keys* plane = tile[b] + (y * PITCH + x);
            VISIT_PLANE
        }

        UNROLL for (int row = 0; row < ROWS; ++row) {
            if (valid[row] > 0) {
                const int3 at = (int3)(x, y + row, z);
                Keys keys[BATCH];
                FOR_BATCH(b) {
                    keys[b] = DONE_AT(row, b);
                    if (RESUMES && b < valid[row]) {
                        keys[b] = min(keys[b], read_output(&filter, at + b * onward));
                    }
                }
                write_results(&filter, at, onward, valid[row], keys, others[row]);
            }
        }
    }
}
