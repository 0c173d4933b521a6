// What registration asks of a pair of volumes: see lib/reference/likeness.hpp. Each group takes one
// stretch of the pixels, and the host puts the groups' results together.
//
// `highest` costs a load for each pixel. `products` costs two for each tap of the spline, of which
// a plane has 16 and a volume 64.
//
// TAPS_X, TAPS_Y, TAPS_Z   4 along an axis that moves, and else 1

#include "common/tile.cl"

// These sums need not have the same bits on every device.
#pragma OPENCL FP_CONTRACT ON

typedef VECTOR(float) Floats;

// A group's stretch, if the groups share `count` things.
INLINE int2 stretch_of(int4 first_group, int groups, int count) {
    const int each = divide_up(count, groups);
    const int first = this_group(first_group).x * each;
    return (int2)(first, min(first + each, count));
}

// Writes a value, and the number of the first pixel that has it. The volume must be dense.
KERNEL highest(int4 first_group, int groups, global const float* input, Tile tile,
               global int2* results) {
    local float values[GROUP];
    local int places[GROUP];
    const Window window = window_of(tile, 0);
    const int2 stretch =
        stretch_of(first_group, groups, window.size.x * window.size.y * window.size.z);
    float value = -INFINITY;
    int place = 0;
    for (int i = stretch.x + this_item(); i < stretch.y; i += GROUP) {
        if (input[window.start + i] > value) {
            value = input[window.start + i];
            place = i;
        }
    }
    values[this_item()] = value;
    places[this_item()] = place;
    synchronize();
    if (this_item() == 0) {
        for (int i = 1; i < GROUP; ++i) {
            if (values[i] > value || (values[i] == value && places[i] < place)) {
                value = values[i];
                place = places[i];
            }
        }
        results[this_group(first_group).x] = (int2)(as_int(value), place);
    }
}

#define QUANTITIES 12
#define SUMS (QUANTITIES * (QUANTITIES + 1) / 2)

// The weight of a tap of the cubic B-spline, and that of its slope.
INLINE float2 tap_of(int tap, int taps, float fraction) {
    if (taps == 1) {
        return (float2)(1, 0);
    }
    const float t = tap < 2 ? fraction : 1 - fraction;
    const float2 before =
        tap == 0 || tap == 3
            ? (float2)((1 - t) * (1 - t) * (1 - t) * (1.0f / 6), -0.5f * (1 - t) * (1 - t))
            : (float2)(t * t * (0.5f * t - 1) + 2.0f / 3, t * (1.5f * t - 2));
    return (float2)(before.x, tap < 2 ? before.y : -before.y);
}

// The spline's value at a fraction beyond a pixel, and then its slopes along z, y and x.
INLINE void sample(Floats* sums, global const float* pixel, Window window, float3 fraction) {
    sums[0] = sums[1] = sums[2] = sums[3] = 0;
    UNROLL for (int z = 0; z < TAPS_Z; ++z) {
        Floats plane[3] = {0, 0, 0};
        UNROLL for (int y = 0; y < TAPS_Y; ++y) {
            global const float* row = pixel + (z - TAPS_Z / 4) * window.plane_stride +
                                      (y - TAPS_Y / 4) * window.row_stride - TAPS_X / 4;
            Floats line[2] = {0, 0};
            UNROLL for (int x = 0; x < TAPS_X; ++x) {
                const float2 tap = tap_of(x, TAPS_X, fraction.x);
                const Floats value = load_lanes(row + x);
                line[0] += tap.x * value;
                line[1] += tap.y * value;
            }
            const float2 tap = tap_of(y, TAPS_Y, fraction.y);
            plane[0] += tap.x * line[0];
            plane[1] += tap.y * line[0];
            plane[2] += tap.x * line[1];
        }
        const float2 tap = tap_of(z, TAPS_Z, fraction.z);
        sums[0] += tap.x * plane[0];
        sums[1] += TAPS_Z > 1 ? tap.y * plane[0] : 0;
        sums[2] += tap.x * plane[1];
        sums[3] += tap.x * plane[2];
    }
}

// Writes SUMS floats. The reference's tile is the region, which is at least LANES wide, and the
// frame's is the same moved by whole pixels. The spline reads beyond both.
KERNEL products(int4 first_group, int groups, global const float* reference, Tile reference_tile,
                global const float* frame, Tile frame_tile, float4 fraction,
                global float* results) {
    local float partial[SUMS / 2][GROUP * LANES + 1];
    const Window still = window_of(reference_tile, 0);
    const Window moved = window_of(frame_tile, 0);
    const int across = divide_up(still.size.x, LANES);
    const int2 stretch = stretch_of(first_group, groups, across * still.size.y * still.size.z);

    Floats sums[SUMS];
    UNROLL for (int i = 0; i < SUMS; ++i) {
        sums[i] = 0;
    }
    for (int i = stretch.x + this_item(); i < stretch.y; i += GROUP) {
        const int row = i / across;
        const int x = i % across * LANES;
        const int3 at =
            (int3)(min(x, still.size.x - LANES), row % still.size.y, row / still.size.y);
        Floats values[QUANTITIES];
        sample(values, reference + still.start + offset_of(still, still.origin + at), still, 0);
        sample(values + 4, frame + moved.start + offset_of(moved, moved.origin + at), moved,
               fraction.xyz);
        const float3 place = convert_float3(2 * at + 1 - still.size) * 0.5f;
        values[8] = 1;
        values[9] = place.z;
        values[10] = place.y;
        values[11] = place.x;
#if LANES > 1
        const int16 lane = (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
        values[11] += convert_float16(lane);
        // A row's last vector overlaps the one before it.
        UNROLL for (int a = 0; a < QUANTITIES; ++a) {
            values[a] = at.x + lane < x ? 0 : values[a];
        }
#endif
        UNROLL for (int a = 0; a < QUANTITIES; ++a) {
            UNROLL for (int b = 0; b < QUANTITIES; ++b) {
                const bool is_zero = TAPS_Z == 1 && (a % 4 == 1 || b % 4 == 1);
                if (!is_zero && b <= a) {
                    sums[a * (a + 1) / 2 + b] += values[a] * values[b];
                }
            }
        }
    }

    // Local memory holds half of the sums at a time.
    UNROLL for (int first = 0; first < SUMS; first += SUMS / 2) {
        UNROLL for (int i = 0; i < SUMS / 2; ++i) {
            store_lanes(local, float, sums[first + i], &partial[i][this_item() * LANES]);
        }
        synchronize();
        for (int i = this_item(); i < SUMS / 2; i += GROUP) {
            float sum = 0;
            for (int item = 0; item < GROUP * LANES; ++item) {
                sum += partial[i][item];
            }
            results[this_group(first_group).x * SUMS + first + i] = sum;
        }
        synchronize();
    }
}
