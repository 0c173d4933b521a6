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
// (1 + 2r / ROWS) loads. Two columns share their loads, which halves them. A large disk has no
// registers for that. Its runs grow in longer steps instead, from a second tile that holds the
// minima of SPAN neighbours. The code for a large ball would take long to compile, so that loops
// over a list of the rings by which its slices differ, and costs 3r^2 loads.
//
// The two keys of a paired word lie STRIP pixels apart along x, so a group marches through two
// strips at once. For an opening with a small disk, the finished minima go back into local memory,
// and a second march finds their maxima in the same pass.
//
// TWICE                  whether it does that, for which the footprint must be flat and symmetric
// WIDTH, HEIGHT, DEPTH   the size of the footprint
// ITEMS_X                how many work-items of a group lie side by side along x
// ROWS, COLUMNS          how many words one work-item makes along y and x; COLUMNS is 1 or 2
// SPAN                   as above, or 1 if there is no second tile
// BATCH                  how many planes are brought into local memory at once
// UNROLLED               whether the code for one plane is short enough to repeat for each of a
//                        batch
// STAGED                 whether there are enough registers to have all loads of a batch under way
//                        at once
// AHEAD                  whether those of the next batch are under way while one is worked on
// RESUMES                whether the output already holds the result for other planes of the
//                        footprint
// FOR_PENDING(DO)        calls DO(variable, k) for each pending output, which has seen k + 1 planes
// VISIT_PLANE            folds the keys AT(y, x), TWO_AT(y, x) or SPAN_AT(y, x) into the pending
//                        outputs, and calls DONE(output, key) for each that has now seen all planes
// RINGS                  the offsets that ADD_RING runs through, if VISIT_PLANE uses it

#define RESULTS BATCH
#include "morphology/filter.cl"

#define BLOCK_HEIGHT (GROUP / ITEMS_X * ROWS)
#define PITCH ((ITEMS_X + (WIDTH + COLUMNS - 2) / COLUMNS) * COLUMNS)
#define OUTPUTS (ROWS * COLUMNS)
#define AREA (PITCH * (BLOCK_HEIGHT + HEIGHT - 1))
#define STRIP (ITEMS_X * COLUMNS - TWICE * (WIDTH - 1))
// The words of a plane that one work-item brings in.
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
        keys[row] = NO_WORD;                                                                       \
    }
#define ADD_RING(keys, first, end)                                                                 \
    UNROLL_BY(2) for (int i = first / 4; i < end / 4; ++i) {                                       \
        const int4 at = ((constant int4*)rings)[i];                                                \
        UNROLL for (int y = 0; y < ROWS; ++y) {                                                    \
            keys[y] =                                                                              \
                lesser(lesser(lesser(lesser(keys[y], AT(y, at.x)), AT(y, at.y)), AT(y, at.z)),     \
                       AT(y, at.w));                                                               \
        }                                                                                          \
    }
#endif

// The offset within a plane of one half of a cell of the tile, which begins at `start`.
INLINE Offset locate_cell(const Filter* filter, int3 start, uint cell, int h) {
    const int x = start.x + cell % PITCH + h * STRIP;
    return combine(locate(along_y(filter->from), start.y + cell / PITCH, filter->border),
                   locate(along_x(filter->from), x, filter->border));
}

#define word_from(filter, pixels)                                                                  \
    word_of(to_keys((pixels)[0], (filter).flip), to_keys((pixels)[1], (filter).flip))

INLINE void read_batch(const Filter* filter, Offset cells[CELLS][PER_WORD], int z,
                       PIXEL pixels[CELLS][BATCH][PER_WORD]) {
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
            FOR_HALVES(h) {
                pixels[c][b][h] = fetch(filter, planes[b], cells[c][h]);
            }
        }
    }
}

INLINE void find_spans(local Word tile[BATCH][AREA], local Word spans[BATCH][AREA]) {
    UNROLL for (int c = 0; c < CELLS; ++c) {
        const int cell = this_item() + c * GROUP;
        if (cell <= AREA - SPAN) {
            FOR_BATCH(b) {
                Word least = tile[b][cell];
                UNROLL for (int i = 1; i < SPAN; ++i) {
                    least = lesser(least, tile[b][cell + i]);
                }
                spans[b][cell] = least;
            }
        }
    }
}

// `corner` is the footprint's first offset. A group makes `length` planes.
KERNEL march(FILTER_PARAMETERS, int4 corner, int length) {
    local Word tile[BATCH][AREA] __attribute__((aligned(16)));
#if SPAN > 1
    local Word spans[BATCH][AREA];
#endif
#if TWICE
    local Word between[BATCH][AREA] __attribute__((aligned(16)));
#define LAST_INPUT between
#else
#define LAST_INPUT tile
#endif
#if UNROLLED
    Word done[OUTPUTS][BATCH];
#define DONE_AT(out, b) done[out][b]
#define FOR_PLANES(b, first) FOR_BATCH(b)
#else
    // Registers cannot be indexed by a loop's counter.
    local Word done[OUTPUTS][BATCH][GROUP];
#define DONE_AT(out, b) done[out][b][this_item()]
#define FOR_PLANES(b, first) UNROLL_BY(1) for (int b = max(first, 0); b < BATCH; ++b)
#endif
    const Filter filter = this_filter((int3)(PER_WORD * STRIP, BLOCK_HEIGHT, length));
    Filter last = filter;
    last.flip ^= TWICE * NOTHING;
    const int3 start = filter.block.origin + (1 + TWICE) * corner.xyz;
    const int x = (uint)this_item() % ITEMS_X * COLUMNS;
    const int y = (uint)this_item() / ITEMS_X * ROWS;
    const int rows = x < STRIP ? filter.block.size.y - y : 0;
    const int3 onward = (int3)(0, 0, 1);

    // A batch finishes the outputs from z on. The march starts early enough for one to start at 0.
    const int lag = (1 + TWICE) * (DEPTH - 1);
    const int run_up = (lag + BATCH - 1) / BATCH * BATCH;

#if STAGED
    Offset cells[CELLS][PER_WORD];
    UNROLL for (int c = 0; c < CELLS; ++c) {
        FOR_HALVES(h) {
            cells[c][h] = locate_cell(&filter, start, this_item() + c * GROUP, h);
        }
    }
#endif

#define DECLARE(pending, k) Word pending = NO_WORD;
#define PENDING(name) name
    FOR_PENDING(DECLARE)
#if TWICE
#undef PENDING
#define PENDING(name) second_##name
    FOR_PENDING(DECLARE)
#endif
#if AHEAD
    PIXEL pixels[CELLS][BATCH][PER_WORD];
    read_batch(&filter, cells, start.z - run_up + lag, pixels);
#endif
    for (int z = -run_up; z < filter.block.size.z; z += BATCH) {
        const int first_plane = start.z + z + lag;
#if STAGED && !AHEAD
        PIXEL pixels[CELLS][BATCH][PER_WORD];
        read_batch(&filter, cells, first_plane, pixels);
#endif
#define VALID(out, h)                                                                              \
    (z >= 0 && out / COLUMNS < rows && x + out % COLUMNS + h * STRIP < filter.block.size.x         \
         ? filter.block.size.z - z                                                                 \
         : 0)
#define PLACE(out, h) (int3)(x + out % COLUMNS + h * STRIP, y + out / COLUMNS, z)
        Pixels others[OUTPUTS][PER_WORD][BATCH];
        UNROLL for (int out = 0; out < OUTPUTS; ++out) {
            FOR_HALVES(h) {
                read_others(&filter, PLACE(out, h), onward, VALID(out, h), others[out][h]);
            }
        }
        synchronize();
#if STAGED
        FOR_CELLS(c) {
            FOR_BATCH(b) {
                tile[b][this_item() + c * GROUP] = word_from(filter, pixels[c][b]);
            }
        }
#if AHEAD
        if (z + BATCH < filter.block.size.z) {
            read_batch(&filter, cells, first_plane + BATCH, pixels);
        }
#endif
#else
        UNROLL_BY(1) for (int cell = this_item(); cell < AREA; cell += GROUP) {
            FOR_BATCH(b) {
                const Offset plane = locate(along_z(filter.from), first_plane + b, filter.border);
                PIXEL pixels[PER_WORD];
                FOR_HALVES(h) {
                    pixels[h] = fetch(&filter, plane, locate_cell(&filter, start, cell, h));
                }
                tile[b][cell] = word_from(filter, pixels);
            }
        }
#endif
        synchronize();
#if SPAN > 1
        find_spans(tile, spans);
        synchronize();
#endif

        // Each word is read once. Saying so spares compilers a search that grows quadratically.
#define VISIT(planes, first)                                                                       \
    FOR_PLANES(b, first) {                                                                         \
        local const volatile Word* plane = planes[b] + (y * PITCH + x);                            \
        VISIT_PLANE                                                                                \
    }
#define AT(y, x) plane[(y)*PITCH + (x)]
#define TWO_AT(y, x) *(local const volatile uint2*)(plane + ((y)*PITCH + (x)))
#define SPAN_AT(row, column)                                                                       \
    ((local const volatile Word*)spans[b] + (y * PITCH + x))[(row)*PITCH + (column)]
#undef PENDING
#define PENDING(name) name
#if TWICE
#define DONE(out, word) between[b][x + out] = reversed(word)
        VISIT(tile, -lag - z)
        synchronize();
#undef DONE
#undef PENDING
#define PENDING(name) second_##name
#endif
#define DONE(out, word) DONE_AT(out, b) = word
        if (z + BATCH > 1 - DEPTH) {
            VISIT(LAST_INPUT, 1 - DEPTH - z)
        }

        UNROLL for (int out = 0; out < OUTPUTS; ++out) {
            FOR_HALVES(h) {
                const int valid = VALID(out, h);
                if (valid > 0) {
                    Keys keys[BATCH];
                    FOR_BATCH(b) {
                        keys[b] = key_in(DONE_AT(out, b), h);
                        if (RESUMES && b < valid) {
                            keys[b] =
                                min(keys[b], read_output(&filter, PLACE(out, h) + b * onward));
                        }
                    }
                    write_results(&last, PLACE(out, h), onward, valid, keys, others[out][h]);
                }
            }
        }
    }
}
