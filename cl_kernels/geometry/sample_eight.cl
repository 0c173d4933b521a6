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

#define eight_from(start, step) ((start) + (step) * (long8)(0, 1, 2, 3, 4, 5, 6, 7))

INLINE EightTaps eight_taps(Extent extent, long8 places, int order) {
    const long8 knots = places + (order == 0 ? HALF : 0);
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

INLINE float8 read_eight(global const INPUT* pixels, Offsets at) {
#define ONE_TAP(offset) pixels[offset]
    return convert_float8((EIGHT(INPUT))(EACH(ONE_TAP, at)));
}

INLINE float8 blend_row(global const INPUT* row, Offsets at, float8 x) {
#if ORDER_X == 0
    return read_eight(row, at);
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

// The same where places beyond the edge move onto it. A second tap there would lie outside, but it
// has no weight, so the first is read again.
INLINE float8 blend_nearest(const Source* source, Place start, Place step) {
#define NEAREST_TAPS(axis, order)                                                                  \
    const Extent extent_##axis = along_##axis(source->window);                                     \
    const EightTaps axis = eight_taps(extent_##axis,                                               \
                                      clamp(eight_from(start.axis, step.axis), (long8)0,           \
                                            (long8)((extent_##axis.whole - 1) * ONE)),             \
                                      order);                                                      \
    const Offsets next_##axis = to_offsets(axis.weight != 0) & extent_##axis.stride;
    NEAREST_TAPS(x, ORDER_X)
    NEAREST_TAPS(y, ORDER_Y)
    NEAREST_TAPS(z, ORDER_Z)
#define READ(at) read_eight(source->pixels, at)
#define IN_ROW(at) (ORDER_X ? blend(READ(at), READ(at + next_x), x.weight) : READ(at))
#define IN_PLANE(at) (ORDER_Y ? blend(IN_ROW(at), IN_ROW(at + next_y), y.weight) : IN_ROW(at))
    const Offsets at = z.first + y.first + x.first;
    return ORDER_Z ? blend(IN_PLANE(at), IN_PLANE(at + next_z), z.weight) : IN_PLANE(at);
}

INLINE void write_eight(EIGHT(OUTPUT) values, global STORED* output, ulong8 ending) {
#define ENDED(value) ended(value, ending)
    store_vector(global, EIGHT(STORED), (EIGHT(STORED))(EACH(ENDED, values)), output);
}

// Writes nothing and returns false unless the places are all clear, all take the fill value, or
// move to the nearest pixel.
INLINE bool sample_eight(const Source* source, Place start, Place step, OUTPUT fill,
                         global STORED* output, ulong8 ending) {
    const Window window = source->window;
    const Place a = snapped(start);
    const Place b = snapped(stepped(start, step, 7));
    if (all_clear(window, a) & all_clear(window, b)) {
        const EightTaps x = eight_taps(along_x(window), eight_from(start.x, step.x), ORDER_X);
        const EightTaps y = eight_taps(along_y(window), eight_from(start.y, step.y), ORDER_Y);
        const EightTaps z = eight_taps(along_z(window), eight_from(start.z, step.z), ORDER_Z);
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
    if (source->border == NEAREST) {
        const float8 sum = blend_nearest(source, start, step);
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
