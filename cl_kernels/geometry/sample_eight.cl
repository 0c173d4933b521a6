// Interpolates linearly at eight places along a line at once. Using vectors in this way about
// halves a CPU's time.
//
// The tiling decides which pixels are made here and which by sample(), so the two must do exactly
// the same arithmetic.
//
// IN_EIGHTS   whether this file is in use, which needs floats, no order above 1, and no shear

#include "geometry/sample.cl"

#if IN_EIGHTS

#define EIGHT(type) JOIN(type, 8)

#if WIDE_OFFSETS
typedef long8 Offsets;
#define to_offsets convert_long8
#else
typedef int8 Offsets;
#define to_offsets convert_int8
#endif

// Along one axis: where the first taps are in the window, and the weights of the second.
typedef struct {
    Offsets first;
    float8 weight;
} EightTaps;

INLINE EightTaps eight_taps(Extent extent, Coordinate start, Coordinate step, int order) {
    const long8 knots = start + (order == 0 ? HALF : 0) + step * (long8)(0, 1, 2, 3, 4, 5, 6, 7);
    EightTaps taps;
    taps.first = (to_offsets(knots >> 32) - extent.origin) * extent.stride;
    taps.weight = as_float8(0x3f800000U | convert_uint8(knots) >> 9) - 1;
    return taps;
}

INLINE float8 blend(float8 first, float8 second, float8 weight) {
    const float8 sum = (1 - weight) * first;
    return select(multiply_add(weight, second, sum), sum, weight == 0);
}

#define EACH(read, at)                                                                             \
    read(at.s0), read(at.s1), read(at.s2), read(at.s3), read(at.s4), read(at.s5), read(at.s6),     \
        read(at.s7)

INLINE float8 blend_row(global const INPUT* row, Offsets at, float8 x) {
#if ORDER_X == 0
#define ONE_TAP(offset) row[offset]
    return convert_float8((EIGHT(INPUT))(EACH(ONE_TAP, at)));
#else
#define TWO_TAPS(offset) vload2(0, row + offset)
    const float16 pairs = convert_float16((JOIN(INPUT, 16))(EACH(TWO_TAPS, at)));
    return blend(pairs.even, pairs.odd, x);
#endif
}

INLINE float8 blend_plane(global const INPUT* plane, Offset row, Offsets at, float8 y, float8 x) {
    const float8 first = blend_row(plane, at, x);
    return ORDER_Y == 0 ? first : blend(first, blend_row(plane + row, at, x), y);
}

INLINE void write_eight(EIGHT(OUTPUT) values, global STORED* output, ulong8 ending) {
#define ENDED(value) ended(value, ending)
    store_vector(global, EIGHT(STORED), (EIGHT(STORED))(EACH(ENDED, values)), output);
}

// Writes nothing and returns false unless the places are all clear, or all take the fill value.
INLINE bool sample_eight(const Source* source, Place start, Place step, OUTPUT fill,
                         global STORED* output, ulong8 ending) {
    const Window window = source->window;
    const Place a = snapped(start);
    const Place b = snapped(stepped(start, step, 7));
    if (all_clear(window, a) & all_clear(window, b)) {
        const EightTaps x = eight_taps(along_x(window), start.x, step.x, ORDER_X);
        const EightTaps y = eight_taps(along_y(window), start.y, step.y, ORDER_Y);
        const EightTaps z = eight_taps(along_z(window), start.z, step.z, ORDER_Z);
        const Offsets at = z.first + y.first + x.first;
        float8 sum = blend_plane(source->pixels, window.row_stride, at, y.weight, x.weight);
        if (ORDER_Z == 1) {
            global const INPUT* next = source->pixels + window.plane_stride;
            sum =
                blend(sum, blend_plane(next, window.row_stride, at, y.weight, x.weight), z.weight);
        }
        write_eight(convert_output(EIGHT, sum), output, ending);
        return true;
    }
    const bool filled = all_filled(source, a, b);
    if (filled) {
        write_eight((EIGHT(OUTPUT))fill, output, ending);
    }
    return filled;
}

#endif
