// Resamples through a map that moves whole rows, such as a deskew or a rotation in z,y.
//
// Each row of the output is then a weighted sum of a few rows of the input. A work-item works out
// those rows and their weights once, and makes many pixels from them. The arithmetic and the
// coordinates are those of gather.cl.
//
// ITEMS_X    how many work-items of a group lie side by side along x
// BATCH      how many pixels a work-item reads for before it writes any
// MAY_FILL   whether a tap beyond the edge can stand for the fill value

#include "geometry/sample.cl"

// A group makes `width` pixels of each of its rows. `shear` is a row whose offset is the shear.
KERNEL rows(RESAMPLE_PARAMETERS, Row shear, int padding, int width) {
    const Block block = this_block(first_group, output_tile, (int3)(width, GROUP / ITEMS_X, 1));
    const Window to = window_of(output_tile, block.volume);
    const Source source = source_of(input, window_of(input_tile, block.volume), border, TAP_FILL,
                                    steps_of(shear).w, padding);
    const Window from = source.window;
    const int3 item = (int3)((uint)this_item() % ITEMS_X, (uint)this_item() / ITEMS_X, 0);
    if (any(item >= block.size)) {
        return;
    }
    const int3 pixel = block.origin + item;
    const int count = block.size.x - item.x;
    output += to.start + offset_of(to, pixel);

    Place place = {transform(row_x, pixel), transform(row_y, pixel), transform(row_z, pixel)};
    place = within_padding(&source, snapped(place));
    if (!map_place(&source, &place)) {
        for (int x = 0; x < count; x += ITEMS_X) {
            output[x] = ended(fill, ending);
        }
        return;
    }

    const Taps z = taps_at(place.z, ORDER_Z);
    Taps y[ORDER_Z + 1];
    Offset planes[ORDER_Z + 1];
    Offset rows[ORDER_Z + 1][ORDER_Y + 1];
    UNROLL for (int k = 0; k <= ORDER_Z; ++k) {
        planes[k] = locate(along_z(from), z.first + k, tap_border(border));
        y[k] = taps_at(sheared(&source, place, z.first + k), ORDER_Y);
        locate_taps(rows[k], along_y(from), y[k].first, ORDER_Y, border);
    }
    const Taps same_x = taps_at(place.x, 0);
    const Offset same_column = 0;
    input = source.pixels + locate(along_x(from), same_x.first, border);

#define MAKE(result, x)                                                                            \
    Value sum = 0;                                                                                 \
    UNROLL for (int k = 0; k <= ORDER_Z; ++k) {                                                    \
        sum = add_tap(sum, z, k, ORDER_Z,                                                          \
                      sample_plane(input + (x), planes[k], rows[k], &same_column, y + k, &same_x,  \
                                   MAY_FILL, source.fill));                                        \
    }                                                                                              \
    result = ended(finish(sum), ending);

    int x = 0;
    UNROLL_BY(1) for (; x + (BATCH - 1) * ITEMS_X < count; x += BATCH * ITEMS_X) {
        STORED results[BATCH];
        UNROLL for (int i = 0; i < BATCH; ++i){
            MAKE(results[i], (long)x + i * ITEMS_X)} UNROLL for (int i = 0; i < BATCH; ++i) {
            (output + x)[i * ITEMS_X] = results[i];
        }
    }
    UNROLL_BY(1) for (; x < count; x += ITEMS_X) {
        MAKE(output[x], x)
    }
}
