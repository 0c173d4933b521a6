// A disk, ball or mask on a GPU, with the footprint compiled in.
//
// A work-item marches along z. In each plane it finds the minimum under each distinct slice of the
// footprint, and folds those into the DEPTH outputs that are under way, which it keeps in
// registers. The runs of a slice grow out of each other, so a plane's pixels are read just once.
// A flat footprint comes with y and z exchanged, and its slices are single rows.
//
// A disk of radius r costs 2r loads from local memory and 4r comparisons a pixel. A ball costs
// 2r (1 + 2r / ROWS) loads. The code grows only in that proportion, so it compiles quickly.
//
// WIDTH, HEIGHT, DEPTH   of the footprint
// ITEMS_X                the work-items side by side
// ROWS                   that a work-item takes
// BATCH                  the planes that are brought into local memory at once
// SLICES                 how many distinct ones there are
// SLICE_OF               which of them each plane of the footprint is, as a list
// FIND_SLICES            statements that lower slices[slice][row] to the least AT(y, x) under it

#include "morphology/filter.cl"

#define BLOCK_HEIGHT (GROUP / ITEMS_X * ROWS)
#define PITCH (ITEMS_X + WIDTH - 1)
#define AREA (PITCH * (BLOCK_HEIGHT + HEIGHT - 1))
// The pixels of a plane that one work-item brings in.
#define CELLS ((AREA + GROUP - 1) / GROUP)

INLINE void read_batch(const Filter* filter, const Offset* cells, int z, PIXEL* pixels) {
    Offset planes[BATCH];
    const Extent depth = along_z(filter->from);
    if (holds(depth, z, BATCH)) {
        UNROLL for (int b = 0; b < BATCH; ++b) {
            planes[b] = (z + b - depth.origin) * depth.stride;
        }
    } else {
        UNROLL for (int b = 0; b < BATCH; ++b) {
            planes[b] = locate(depth, z + b, filter->border);
        }
    }
    UNROLL for (int i = 0; i < BATCH * CELLS; ++i) {
        pixels[i] = fetch(filter, combine(planes[i / CELLS], cells[i % CELLS]));
    }
}

// `corner` is the footprint's first offset. A group makes `length` planes.
KERNEL march(FILTER_PARAMETERS, int4 corner, int length) {
    local Keys tile[BATCH][AREA];
    const Filter filter = this_filter((int3)(ITEMS_X, BLOCK_HEIGHT, length));
    const int3 start = filter.block.origin + corner.xyz;
    const int x = (uint)this_item() % ITEMS_X;
    const int y = (uint)this_item() / ITEMS_X * ROWS;
    const int rows = x < filter.block.size.x ? filter.block.size.y - y : 0;

    Offset cells[CELLS];
    UNROLL for (int c = 0; c < CELLS; ++c) {
        const uint cell = this_item() + c * GROUP;
        cells[c] =
            cell >= AREA
                ? FILL
                : combine(locate(along_y(filter.from), start.y + cell / PITCH, filter.border),
                          locate(along_x(filter.from), start.x + cell % PITCH, filter.border));
    }

    // pending[k] is the output that is k planes short of being complete.
    Keys pending[DEPTH + 1][ROWS];
    UNROLL for (int i = 0; i < (DEPTH + 1) * ROWS; ++i) {
        pending[i / ROWS][i % ROWS] = NOTHING;
    }

    const int planes = filter.block.size.z + DEPTH - 1;
    for (int batch = 0; batch < planes; batch += BATCH) {
        PIXEL pixels[BATCH * CELLS];
        read_batch(&filter, cells, start.z + batch, pixels);
        synchronize();
        UNROLL for (int i = 0; i < BATCH * CELLS; ++i) {
            const int cell = this_item() + i % CELLS * GROUP;
            if (cell < AREA) {
                tile[i / CELLS][cell] = to_keys(pixels[i], filter.flip);
            }
        }
        synchronize();

        const int count = rows > 0 ? min(BATCH, planes - batch) : 0;
        _Pragma("unroll 1") for (int b = 0; b < count; ++b) {
            const int z = batch + b - (DEPTH - 1);
            Pixels others[ROWS];
            UNROLL for (int row = 0; row < ROWS; ++row) {
                others[row] = read_other(&filter, (int3)(x, y + min(row, rows - 1), max(z, 0)));
            }

            Keys slices[SLICES][ROWS];
            UNROLL for (int i = 0; i < SLICES * ROWS; ++i) {
                slices[i / ROWS][i % ROWS] = NOTHING;
            }
            local const Keys* plane = tile[b] + (y * PITCH + x);
#define AT(y, x) plane[(y)*PITCH + (x)]
            FIND_SLICES

            const int slice_of[DEPTH] = {SLICE_OF};
            UNROLL for (int i = 0; i < DEPTH * ROWS; ++i) {
                const int k = i / ROWS;
                const int row = i % ROWS;
                pending[k][row] = min(pending[k + 1][row], slices[slice_of[DEPTH - 1 - k]][row]);
            }

            UNROLL for (int row = 0; row < ROWS; ++row) {
                if (z >= 0 && row < rows) {
                    const int3 at = (int3)(x, y + row, z);
                    const Keys before = filter.resume ? read_output(&filter, at) : NOTHING;
                    write_result(&filter, at, min(before, pending[0][row]), others[row]);
                }
            }
        }
    }
}
