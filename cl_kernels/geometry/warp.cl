// Resamples at the places that a field gives. Each output pixel is interpolated by itself, which
// costs a load for each coordinate, and (order + 1)^3 from the input.
//
// A place is the sum of the field's coordinates and those of an affine map. The map carries the
// axes that the field has no channel for, and the prefilter's padding.
//
// AXES   how many channels the field has: the last of z, y and x

#include "geometry/field.cl"
#include "geometry/sample.cl"

// The map adds the lift, which makes this FixedRow::rounded().
INLINE Coordinate to_coordinate(Given given) {
#if REAL_BITS == 64 || !FIELD_IS_FLOAT
    return given * ONE;
#else
    return (long)(given * (Given)ONE);
#endif
}

// The window of one volume. An image with a single frame serves every frame.
INLINE Window volume_of(Tile tile, int frames, int channels, int frame, int channel) {
    return window_of(tile, min(frame, frames - 1) * channels + channel);
}

// A block is 2^shifts.x by 2^shifts.y pixels. `counts` are the frames of the input's tile and of
// the field's, and the channels of the input's.
KERNEL warp(RESAMPLE_PARAMETERS, global const FIELD* field, Tile field_tile, int2 shifts,
            int4 counts) {
    const Block block = this_block(first_group, output_tile, (int3)((int2)1 << shifts, 1));
    const int frame = block.volume / counts.z;
    const Window from = volume_of(input_tile, counts.x, counts.z, frame, block.volume % counts.z);
    const Source source = source_of(input, from, border, TAP_FILL, 0, 0);
    const Window to = window_of(output_tile, block.volume);
    const Window places = volume_of(field_tile, counts.y, AXES, frame, 0);
    const long channel = volume_of(field_tile, counts.y, AXES, frame, 1).start - places.start;

    // Along z and y the map has only whole numbers, and along x it has no step.
    const Place base = {transform(row_x, block.origin), transform(row_y, block.origin),
                        transform(row_z, block.origin)};
    const int3 corner = min(block.origin, places.whole - 1);
    const Offset next_row = places.whole.y > 1 ? places.row_stride : 0;
    field += places.start + offset_of(places, corner);
    output += to.start + offset_of(to, block.origin);

    for (int i = this_item(); i < block.size.y << shifts.x; i += GROUP) {
        const int x = i & ((1 << shifts.x) - 1);
        const int y = i >> shifts.x;
        if (x >= block.size.x) {
            continue;
        }
        Coordinate zyx[3] = {base.z, base.y + steps_of(row_y).y * y, base.x};
        bool missing = false;
        UNROLL for (int axis = 0; axis < AXES; ++axis) {
            const FIELD value = (field + axis * channel)[y * next_row + x];
            missing |= is_missing(value);
            zyx[3 - AXES + axis] += to_coordinate(clipped(value));
        }
        const Place place = {zyx[2], zyx[1], zyx[0]};
        output[y * to.row_stride + x] =
            ended(missing ? fill : sample(&source, place, fill), ending);
    }
}
