// Replaces each pixel by a weighted sum over a box of its neighbours. A pixel costs one
// multiply-add for each weight that is not 0. They are always done in the same order, so neither
// the tiling nor the size of a patch changes a bit.
//
// A group copies a *patch* of one input plane into local memory. Each work-item then slides every
// column of weights down its own columns of the patch, so that one load serves many sums. A box
// that is too large for a patch is taken a part at a time.
//
// RUN              how many vectors of output a work-item makes, down a column
// VECTORS          how many such columns it makes: 1, unless GROUP is
// BLOCK_WIDTH      how many columns of outputs a group makes
// SPAN_X, SPAN_Y   the most columns and rows of weights that one patch serves
// SIZE             if defined, the argument `size`, compiled in
// HAS_ZEROS        whether any weight may be 0

#define SOURCE INPUT
#define CELL REAL
#define COUNTS(weight) (!HAS_ZEROS | ((weight) != 0))
#include "common/columns.cl"
#include "convolution/slide.cl"
#include "convolution/taps.cl"

#define PITCH ((GROUP * VECTORS * LANES + SPAN_X - 1 + LANES - 1) / LANES * LANES)
#define FOR_VECTORS(v) for (int v = 0; v < (VECTORS == 1 ? 1 : divide_up(block.size.x, LANES)); ++v)

// `first` is the offset of the box's first corner, and `weights` are in the order of
// climg::Stencil.
KERNEL stencil(SUM_PARAMETERS, global const Real* weights, int4 first, int4 size) {
#ifdef SIZE
    size = (int4)(SIZE, 0);
#endif
    local Offset rows[RUN + SPAN_Y - 1];
    local Real patch[(RUN + SPAN_Y - 1) * PITCH] __attribute__((aligned(64)));
    const Block block = this_block(first_group, output_tile, (int3)(BLOCK_WIDTH, RUN, 1));
    const Window from = window_of(input_tile, block.volume);
    const Window to = window_of(output_tile, block.volume);
    input += from.start;
    output += to.start + offset_of(to, block.origin);

    Reals totals[VECTORS][RUN];
    FOR_VECTORS(v) {
        UNROLL for (int i = 0; i < RUN; ++i) {
            totals[v][i] = 0;
        }
    }
    const int parts_y = divide_up(size.y, SPAN_Y);
    const int parts_x = divide_up(size.x, SPAN_X);
    UNROLL_BY(1) for (int part = 0; part < size.z * parts_x * parts_y; ++part) {
        const int3 start = (int3)(part % parts_x * SPAN_X, part / parts_x % parts_y * SPAN_Y,
                                  part / parts_x / parts_y);
        const int3 corner = block.origin + first.xyz + start;
        const int width = min(SPAN_X, size.x - start.x);
        const int height = min(SPAN_Y, size.y - start.y);
        for (int y = this_item(); y < RUN + height - 1; y += GROUP) {
            rows[y] = locate_row(from, corner.y + y, corner.z, edge.x);
        }
        synchronize();
        UNROLL_BY(1)
        for (int x = this_item() * LANES; x < block.size.x + width - 1; x += GROUP * LANES) {
            const Columns columns = columns_from(from, corner.x + x, edge.x);
            UNROLL_BY(LOADS_AT_ONCE) for (int y = 0; y < RUN + height - 1; ++y) {
                store_lanes(local, REAL, read_columns(input, &columns, rows[y], fill),
                            patch + y * PITCH + x);
            }
        }
        synchronize();
        FOR_VECTORS(v) {
            Reals sums[RUN];
            UNROLL for (int i = 0; i < RUN; ++i) {
                sums[i] = totals[v][i];
            }
            UNROLL_BY(1) for (int x = 0; x < width; ++x) {
                local const Real* column = patch + (v + this_item()) * LANES + x;
                global const Real* own =
                    weights + (start.z * size.y + start.y) * size.x + (start.x + x) * height;
#define DOWN(y) load_lanes(column + (y)*PITCH)
#ifdef SIZE
                // Either count is a constant.
                if (height < SPAN_Y) {
                    ADD_TAPS(sums, own, size.y % SPAN_Y, DOWN)
                    continue;
                }
                ADD_TAPS(sums, own, SPAN_Y, DOWN)
#else
                ADD_TAPS(sums, own, height, DOWN)
#endif
            }
            UNROLL for (int i = 0; i < RUN; ++i) {
                totals[v][i] = sums[i];
            }
        }
    }
    FOR_VECTORS(v) {
        const int x = (v + this_item()) * LANES;
        UNROLL for (int y = 0; y < RUN; ++y) {
            if (x < block.size.x && y < block.size.y) {
                write_lanes(to_output(totals[v][y]), output + y * to.row_stride + x,
                            block.size.x - x, ending);
            }
        }
    }
}
