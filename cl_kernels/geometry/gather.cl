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
    Source source;
    source.window = window_of(input_tile, block.volume);
    source.pixels = input + source.window.start;
    source.border = border;
    source.fill = TAP_FILL;
    source.shear = steps_of(shear).w;
    source.padding = padding;

    const int3 item = (int3)((uint)this_item() % ITEMS_X, (uint)this_item() / ITEMS_X, 0);
    const int3 corner = block.origin + item;
    const Place base = {transform(row_x, corner), transform(row_y, corner),
                        transform(row_z, corner)};
    const int3 begin = to.origin - corner;
    const int3 end = block.size - item;
    output += to.start;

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
                                     output + offset_of(to, corner + (int3)(x, y, z)))) {
                        x += 7;
                        continue;
                    }
#endif
                    output[offset_of(to, corner + (int3)(x, y, z))] = sample(&source, place, fill);
                }
            }
        }
    }
}
