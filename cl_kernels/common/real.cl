// Helps kernels that compute in floating point: it converts pixels to REAL, and rounds and clips
// results to the output's type.
//
// INPUT, OUTPUT   the pixel types; OUTPUT_IS_FLOAT describes the second
// REAL            the type to compute in: float or double, or for exact sums the output's
//                 own integer type
// HAS_FMA         whether the hardware has a fused multiply-add
// NEVER_FUSE      defined if the result must be the same with and without that

#define MADE OUTPUT
#include "common/ending.cl"

typedef REAL Real;
typedef VECTOR(REAL) Reals;

// Always fused or never, so that every tile rounds alike.
#if REAL_IS_FLOAT && HAS_FMA && !defined(NEVER_FUSE)
#define multiply_add(a, b, c) fma(a, b, c)
#else
#define multiply_add(a, b, c) ((a) * (b) + (c))
#endif

// Integers round to nearest, halves away from zero, and saturate. NaN becomes 0. `WIDE` adds the
// width to a name, as VECTOR does.
#if OUTPUT_IS_FLOAT || !REAL_IS_FLOAT
#define convert_output(WIDE, values) WIDE(JOIN(convert_, OUTPUT))(values)
#else
#define convert_output(WIDE, values)                                                               \
    JOIN(WIDE(JOIN(convert_, OUTPUT)), _sat)(isnan(values) ? (WIDE(REAL))0 : round(values))
#endif

INLINE VECTOR(OUTPUT) to_output(Reals values) {
    return convert_output(VECTOR, values);
}

// Touches only the first `count` lanes.
INLINE Reals read_reals(global const INPUT* input, int count) {
    if (LANES == 1 || count >= LANES) {
        return VECTOR(JOIN(convert_, REAL))(load_lanes(input));
    }
    Real values[LANES];
    for (int lane = 0; lane < LANES; ++lane) {
        values[lane] = input[min(lane, count - 1)];
    }
    return load_lanes(values);
}
