// Takes short weighted sums along two or three axes in one pass over memory, on a GPU. It does the
// same arithmetic as one pass of convolve.cl for each axis, so it gives the same bits.
//
// A work-item steps down one column, a *batch* of values at a time. In a plane, a batch is a few
// rows. In a volume it is one row of a few planes, whose sums along z come straight from the input.
// Each value then adds to the unfinished sums along y, which stay in registers. For the sums along
// x, a row of work-items exchanges its batches through local memory. A pixel costs one multiply-add
// for each weight, and in a volume 1 + 2 RADIUS_Z / BATCH loads, most of them from the cache.
//
// RADIUS_Z, RADIUS_Y, RADIUS_X   how many weights lie on each side of the middle one, at most 15;
//                                the two sides are alike, and RADIUS_Z is 0 for planes
// X_FIRST    whether the sums along x come before those along y
// ITEMS_X    how many work-items of a group lie side by side along x
// BATCH      how many values a batch has: 4 or 8
// LONGEST    the most rows that one group makes
// MAY_FILL   whether the border is a constant one

#include "convolution/taps.cl"

#define DEEP (RADIUS_Z > 0)
#define TEAMS (GROUP / ITEMS_X)
#define BLOCK_WIDTH (ITEMS_X - 2 * RADIUS_X)
#define READS (BATCH + 2 * RADIUS_Z)
// The rows and the planes of a batch.
#define ROWS (DEEP ? 1 : BATCH)
#define PLANES (DEEP ? BATCH : 1)
// In vectors of four. What eight neighbouring work-items read at once then lies in different banks.
#define PITCH (ITEMS_X / 4 + 8 + 8 / BATCH)

#define FOR_BATCH(b) UNROLL for (int b = 0; b < BATCH; ++b)
#define WEIGHT(weights, radius, tap) weights[(tap) < (radius) ? (radius) - (tap) : (tap) - (radius)]

// sums[b] = the weighted sum of values[b] to values[b + 2 * radius].
#define SUM_BATCH(sums, weights, radius, values)                                                   \
    FOR_BATCH(b) {                                                                                 \
        sums[b] = 0;                                                                               \
        UNROLL for (int tap = 0; tap <= 2 * (radius); ++tap) {                                     \
            sums[b] = multiply_add(WEIGHT(weights, radius, tap), (Real)values[b + tap], sums[b]);  \
        }                                                                                          \
    }

// Replaces the batch of work-item x by the sums over those of x to x + 2 RADIUS_X.
INLINE void sum_along_x(Real* batch, const Real* weights, int x, local float4* given,
                        local float4* summed) {
    FOR_BATCH(b) {
        ((local Real*)(given + b * PITCH))[x] = batch[b];
    }
    synchronize();
    const int run = (uint)x % BATCH * PITCH + (uint)x / BATCH * (BATCH / 4);
    Real values[(BATCH + 2 * RADIUS_X + 3) / 4 * 4];
    UNROLL for (int i = 0; 4 * i < BATCH + 2 * RADIUS_X; ++i) {
        vstore4(given[run + i], i, values);
    }
    SUM_BATCH(batch, weights, RADIUS_X, values)
    UNROLL for (int i = 0; i < BATCH / 4; ++i) {
        summed[run + i] = vload4(i, batch);
    }
    synchronize();
    FOR_BATCH(b) {
        batch[b] = ((local const Real*)(summed + b * PITCH))[x];
    }
}

// `column` points into the input's first row, and `rows` begins at the batch's.
INLINE void read_batch(global const INPUT* column, local const Offset* rows,
                       local const Offset* planes, bool is_beyond, Real fill, Real* values) {
    UNROLL for (int i = 0; i < READS; ++i) {
        const Offset row = rows[DEEP ? 0 : i];
        const Offset plane = DEEP ? planes[i] : 0;
        values[i] =
            MAY_FILL && (is_beyond || (row | plane) < 0) ? fill : (Real)(column + row)[plane];
    }
}

// The weights of an axis begin with the middle one. A group makes `length` rows.
KERNEL separable(SUM_PARAMETERS, float16 all_z, float16 all_y, float16 all_x, int length) {
    local Offset rows[LONGEST + 2 * RADIUS_Y + 3 * ROWS] __attribute__((aligned(16)));
    local Offset planes[TEAMS * BATCH + 2 * RADIUS_Z] __attribute__((aligned(16)));
    local float4 given[TEAMS][BATCH * PITCH];
    local float4 summed[TEAMS][BATCH * PITCH];
    Real weights_z[16], weights_y[16], weights_x[16];
    vstore16(all_z, 0, weights_z);
    vstore16(all_y, 0, weights_y);
    vstore16(all_x, 0, weights_x);

    const Block block =
        this_block(first_group, output_tile, (int3)(BLOCK_WIDTH, length, TEAMS * PLANES));
    const Window from = window_of(input_tile, block.volume);
    const Window to = window_of(output_tile, block.volume);
    const int x = (uint)this_item() % ITEMS_X;
    const int team = (uint)this_item() / ITEMS_X;

    // A batch finishes the rows from y on. The march starts early enough for one to start at 0.
    const int run_up = (2 * RADIUS_Y + ROWS - 1) / ROWS * ROWS;
    for (int i = this_item(); i < run_up + block.size.y + 2 * ROWS; i += GROUP) {
        rows[i] = locate_tap(along_y(from), block.origin.y + i - run_up + RADIUS_Y, edge);
    }
    for (int i = this_item(); DEEP && i < TEAMS * BATCH + 2 * RADIUS_Z; i += GROUP) {
        planes[i] = locate_tap(along_z(from), block.origin.z + i - RADIUS_Z, edge);
    }
    synchronize();
    const Offset column = locate_tap(along_x(from), block.origin.x + x - RADIUS_X, edge);
    input += from.start + max(column, (Offset)0) +
             (DEEP ? 0 : (block.origin.z - from.origin.z) * from.plane_stride);
    output += to.start + offset_of(to, block.origin) + team * PLANES * to.plane_stride + x;
    const int depth = x < block.size.x ? block.size.z - team * PLANES : 0;

    // pending[p][k] has seen k + 1 rows.
    Real pending[PLANES][2 * RADIUS_Y] = {0};
    Real values[READS];
    read_batch(input, rows, planes + team * BATCH, column == FILL, fill, values);
    UNROLL_BY(1) for (int y = -run_up; y < block.size.y; y += ROWS) {
        local const Offset* own_rows = rows + run_up + y;
        Real batch[BATCH];
#if DEEP
        SUM_BATCH(batch, weights_z, RADIUS_Z, values)
#else
        FOR_BATCH(b) {
            batch[b] = values[b];
        }
#endif
        // The next batch is on its way while this one is worked on.
        read_batch(input, own_rows + ROWS, planes + team * BATCH, column == FILL, fill, values);
        if (X_FIRST) {
            sum_along_x(batch, weights_x, x, given[team], summed[team]);
        }
        FOR_BATCH(b) {
            // Each axis applies the border to the sums of the one before.
            const Real value = MAY_FILL && own_rows[b % ROWS] == FILL ? fill : batch[b];
            Real* sums = pending[b % PLANES];
            batch[b] = multiply_add(weights_y[RADIUS_Y], value, sums[2 * RADIUS_Y - 1]);
            UNROLL for (int k = 2 * RADIUS_Y - 1; k > 0; --k) {
                sums[k] = multiply_add(WEIGHT(weights_y, RADIUS_Y, k), value, sums[k - 1]);
            }
            sums[0] = multiply_add(weights_y[RADIUS_Y], value, (Real)0);
            batch[b] = MAY_FILL * !X_FIRST && column == FILL ? fill : batch[b];
        }
        if (!X_FIRST) {
            sum_along_x(batch, weights_x, x, given[team], summed[team]);
        }
        global STORED* row = output + y * to.row_stride;
        FOR_BATCH(b) {
            if (y >= 0 && b % PLANES < depth && y + b % ROWS < block.size.y) {
                row[b * (DEEP ? to.plane_stride : to.row_stride)] =
                    ended(to_output(batch[b]), ending);
            }
        }
    }
}
