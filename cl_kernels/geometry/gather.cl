// Resamples through any affine map, such as a rotation. Each output pixel is interpolated from the
// input by itself, which costs (order + 1)^3 loads.
//
// A group makes a compact block of the output, so that the part of the input which it reads stays
// in the cache at any angle. A pixel's coordinates are found by stepping from a corner. Blocks are
// aligned in the whole image, and none crosses the edge of a STRETCH, so those steps give the same
// coordinates for every tiling and every shape of block.
//
// ITEMS_X                 how many work-items of a group lie side by side along x
// COLUMNS, ROWS, PLANES   how many pixels one work-item makes along x, y and z
// BATCH                   on a GPU, how many of them it reads for before it writes any; else 0

#include "geometry/sample.cl"
#include "geometry/sample_eight.cl"

#define ITEMS_Y (GROUP / ITEMS_X)

#if ITEMS_X * COLUMNS > STRETCH || ITEMS_Y * ROWS > STRETCH || PLANES > STRETCH
#error a block is longer than a stretch
#endif

// `shear` is a row whose offset is the shear.
KERNEL gather(RESAMPLE_PARAMETERS, Row shear, int padding) {
    const int3 size = (int3)(ITEMS_X * COLUMNS, ITEMS_Y * ROWS, PLANES);
    const Block block = this_block(first_group, aligned_to(output_tile, size), size);
    const Window to = window_of(output_tile, block.volume);
    const Source source = source_of(input, window_of(input_tile, block.volume), border, TAP_FILL,
                                    steps_of(shear).w, padding);

    const int3 item = (int3)((uint)this_item() % ITEMS_X, (uint)this_item() / ITEMS_X, 0);
    const int3 corner = block.origin + item;
    const Place base = {transform(row_x, corner), transform(row_y, corner),
                        transform(row_z, corner)};
    const int3 begin = to.origin - corner;
    const int3 end = block.size - item;
    output += to.start;

#if BATCH > 0
#if PLANES * ROWS % BATCH != 0
#error the last batch would overhang the block
#endif
    // On a GPU, a work-item's pixels lie on a line. If both of its ends are clear of the border, so
    // is all of it, and several pixels can be read for at once.
    const int3 onward = PLANES > 1 ? (int3)(0, 0, 1) : (int3)(0, ITEMS_Y, 0);
#define STEP(row) (steps_of(row).z * onward.z + steps_of(row).y * onward.y)
    const Place along = {STEP(row_x), STEP(row_y), STEP(row_z)};
    const Place first = snapped(base);
    const Place last = snapped(stepped(base, along, PLANES * ROWS - 1));
    if (all(begin <= 0) && all(onward * (PLANES * ROWS - 1) < end)) {
        global STORED* line = output + offset_of(to, corner);
        const Offset stride = onward.z * to.plane_stride + onward.y * to.row_stride;
        if (all_clear(source.window, first) & all_clear(source.window, last)) {
            UNROLL_BY(1) for (int done = 0; done < PLANES * ROWS; done += BATCH) {
                OUTPUT results[BATCH];
                UNROLL for (int i = 0; i < BATCH; ++i) {
                    results[i] =
                        finish(sample_clear(&source, snapped(stepped(base, along, done + i))));
                }
                UNROLL for (int i = 0; i < BATCH; ++i) {
                    line[(done + i) * stride] = ended(results[i], ending);
                }
            }
            return;
        }
        if (all_filled(&source, first, last)) {
            for (int i = 0; i < PLANES * ROWS; ++i) {
                line[i * stride] = ended(fill, ending);
            }
            return;
        }
    }
#endif

    for (int z = max(begin.z, 0); z < end.z; ++z) {
        UNROLL_BY(1) for (int y = 0; y < ROWS * ITEMS_Y; y += ITEMS_Y) {
            UNROLL_BY(1) for (int x = 0; x < COLUMNS * ITEMS_X; x += ITEMS_X) {
                if (x >= begin.x && x < end.x && y >= begin.y && y < end.y) {
#define STEPPED(start, row)                                                                        \
    (start + steps_of(row).z * z + steps_of(row).y * y + steps_of(row).x * x)
                    const Place place = {STEPPED(base.x, row_x), STEPPED(base.y, row_y),
                                         STEPPED(base.z, row_z)};
#if IN_EIGHTS
                    const Place step = {steps_of(row_x).x, steps_of(row_y).x, steps_of(row_z).x};
                    if (x % 8 == 0 && x + 8 <= end.x &&
                        sample_eight(&source, place, step, fill,
                                     output + offset_of(to, corner + (int3)(x, y, z)), ending)) {
                        x += 7;
                        continue;
                    }
#endif
                    output[offset_of(to, corner + (int3)(x, y, z))] =
                        ended(sample(&source, place, fill), ending);
                }
            }
        }
    }
}
