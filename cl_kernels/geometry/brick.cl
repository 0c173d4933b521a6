// Resamples a volume through any affine map with a spline of order 2 or more, on a GPU.
//
// Such a spline has dozens of taps, and at an angle those of neighbouring work-items lie in many
// different lines of the cache. So a group first copies the *brick* of the input that its block
// needs into local memory, with the border already applied. The arithmetic and the coordinates are
// those of gather.cl.
//
// ITEMS_X    how many work-items of a group lie side by side along x
// CAPACITY   how many values the brick can hold
// DEEPEST    and how many planes
// LOADS      how many of those a work-item reads before it stores any
// MAY_FILL   whether a tap beyond the edge can stand for the fill value

#include "geometry/sample.cl"

#define ITEMS_Y (GROUP / ITEMS_X)

// The least and the greatest coordinate along one axis of the input, in a block of `size`.
INLINE long2 range_of(Row row, int3 corner, int3 size) {
    const long3 spans = steps_of(row).xyz * convert_long3(size - 1);
    const long3 down = min(spans, (long3)0);
    const long3 up = max(spans, (long3)0);
    return transform(row, corner) + (long2)(down.x + down.y + down.z, up.x + up.y + up.z);
}

INLINE Value sample_brick(local const Real* brick, int3 origin, int3 layout, Place place) {
    const Taps x = taps_at(place.x, ORDER_X);
    const Taps y = taps_at(place.y, ORDER_Y);
    const Taps z = taps_at(place.z, ORDER_Z);
    const int area = layout.x * layout.y;
    brick += (z.first - origin.z) * area + (y.first - origin.y) * layout.x + x.first - origin.x;
    Value sum = 0;
    UNROLL for (int k = 0; k <= ORDER_Z; ++k) {
        Value plane = 0;
        UNROLL for (int j = 0; j <= ORDER_Y; ++j) {
            local const Real* row = brick + (k * area + j * layout.x);
            Value line = 0;
            UNROLL for (int i = 0; i <= ORDER_X; ++i) {
                line = add_tap(line, x, i, ORDER_X, row[i]);
            }
            plane = add_tap(plane, y, j, ORDER_Y, line);
        }
        sum = add_tap(sum, z, k, ORDER_Z, plane);
    }
    return sum;
}

// Whether the border leaves a coordinate where it is, so that its taps are in the brick.
INLINE bool stays(Coordinate place, int length, int border, int order) {
    return ((place >= 0) & (place <= (length - 1) * ONE)) | (border == GRID_CONSTANT) |
           ((border == NEAREST) & (order > 1));
}

// `layout` is the brick's width, height and depth, which is at least LOADS. A group makes
// `planes` planes, a power of two.
KERNEL brick(RESAMPLE_PARAMETERS, int4 layout, int planes) {
    local Real brick[CAPACITY];
    local Offset levels[DEEPEST] __attribute__((aligned(16)));
    const int3 size = (int3)(ITEMS_X, ITEMS_Y, planes);
    const Block block = this_block(first_group, aligned_to(output_tile, size), size);
    const Window to = window_of(output_tile, block.volume);
    const Source source =
        source_of(input, window_of(input_tile, block.volume), border, TAP_FILL, 0, 0);
    const Window from = source.window;

    const long2 xs = range_of(row_x, block.origin, size);
    const long2 ys = range_of(row_y, block.origin, size);
    const long2 zs = range_of(row_z, block.origin, size);
    const int3 origin =
        (int3)(taps_at(snap(xs.lo), ORDER_X).first, taps_at(snap(ys.lo), ORDER_Y).first,
               taps_at(snap(zs.lo), ORDER_Z).first);
    const Place low = {xs.lo, ys.lo, zs.lo};
    const Place high = {xs.hi, ys.hi, zs.hi};
    const bool is_filled = all_filled(&source, snapped(low), snapped(high));
    for (int z = this_item(); z < DEEPEST; z += GROUP) {
        levels[z] = locate(along_z(from), origin.z + z, tap_border(border));
    }
    synchronize();
    const int area = layout.x * layout.y;
    for (uint cell = this_item(); !is_filled && cell < area; cell += GROUP) {
        const Offset offset =
            combine(locate(along_y(from), origin.y + cell / layout.x, tap_border(border)),
                    locate(along_x(from), origin.x + cell % layout.x, tap_border(border)));
        UNROLL_BY(1) for (int done = 0; done < layout.z; done += LOADS) {
            // The last batch may overhang the brick, and is then moved back.
            const int z = min(done, layout.z - LOADS);
            Real values[LOADS];
            UNROLL for (int i = 0; i < LOADS; ++i) {
                const Offset level = levels[z + i];
                values[i] = MAY_FILL && (offset | level) < 0
                                ? source.fill
                                : (Real)(source.pixels + offset)[level];
            }
            UNROLL for (int i = 0; i < LOADS; ++i) {
                brick[(z + i) * area + cell] = values[i];
            }
        }
    }
    synchronize();

    const int3 corner =
        block.origin + (int3)((uint)this_item() % ITEMS_X, (uint)this_item() / ITEMS_X, 0);
    if (any(corner.xy < to.origin.xy) || any(corner.xy >= block.origin.xy + block.size.xy)) {
        return;
    }
    const Place base = {transform(row_x, corner), transform(row_y, corner),
                        transform(row_z, corner)};
    const Place step = {steps_of(row_x).z, steps_of(row_y).z, steps_of(row_z).z};
    output += to.start + offset_of(to, corner);
    // The few pixels that the border moves come afterwards. In one loop with the rest, they would
    // take registers from those.
    uint moved = 0;
    UNROLL_BY(1) for (int z = max(to.origin.z - corner.z, 0); z < block.size.z; ++z) {
        const Place place = snapped(stepped(base, step, z));
        OUTPUT result = fill;
        if (stays(place.x, from.whole.x, border, ORDER_X) &
            stays(place.y, from.whole.y, border, ORDER_Y) &
            stays(place.z, from.whole.z, border, ORDER_Z)) {
            result = finish(sample_brick(brick, origin, layout.xyz, place));
        } else if (!all_filled(&source, place, place)) {
            moved |= 1U << z;
        }
        output[z * to.plane_stride] = ended(result, ending);
    }
    UNROLL_BY(1) for (int z = 0; moved >> z != 0; ++z) {
        Place place = snapped(stepped(base, step, z));
        if ((moved >> z & 1) && map_place(&source, &place)) {
            output[z * to.plane_stride] = ended(finish(sample_near_border(&source, place)), ending);
        }
    }
}
