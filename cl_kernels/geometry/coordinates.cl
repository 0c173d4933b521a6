// Represents places in the input, and maps those beyond its edge back into it, as the border says.
//
// A float is too coarse for a place in a large image, and the device may lack doubles. So unless
// the work is in double anyway, a coordinate is a 64-bit fixed-point number with 32 bits of
// fraction.
//
// REAL_BITS   the width of the type that the work is done in: 32 or 64

#include "common/border.cl"
#include "common/real.cl"

// One row of the matrix, as ops::pack_row() writes it.
typedef long8 Row;

// As FixedRow::stretch.
#define STRETCH 32

#if REAL_BITS == 64

typedef double Coordinate;

#define ONE 1.0
#define EDGE_TOLERANCE 1e-6
#define steps_of(row) as_double4(row.lo)

INLINE Coordinate transform(Row row, int3 pixel) {
    const double4 steps = steps_of(row);
    return steps.z * pixel.z + steps.y * pixel.y + steps.x * pixel.x + steps.w;
}

// Rounding in a matrix must not give a neighbour a tiny weight, through which NaN would spread.
INLINE Coordinate snap(Coordinate place) {
    return fabs(place - rint(place)) <= 1e-11 ? rint(place) : place;
}

INLINE int floor_of(Coordinate place) {
    return (int)floor(place);
}
INLINE int ceiling_of(Coordinate place) {
    return (int)ceil(place);
}
INLINE Real fraction_of(Coordinate place) {
    return place - floor(place);
}
INLINE Coordinate product(Coordinate a, Coordinate b) {
    return a * b;
}

#else

typedef long Coordinate;

#define ONE (1L << 32)
#define EDGE_TOLERANCE (ONE / 1000000)
#define steps_of(row) row.lo

// As FixedRow::at(). The row's second half holds 32 more bits of each step, which add up across a
// large image.
INLINE Coordinate transform(Row row, int3 pixel) {
    const int3 coarse = pixel & -STRETCH;
    const long rest =
        (long)(int)row.s4 * coarse.x + (long)(int)row.s5 * coarse.y + (long)(int)row.s6 * coarse.z;
    return row.s0 * pixel.x + row.s1 * pixel.y + row.s2 * pixel.z + row.s3 + (rest >> 32);
}

// Keeps the 23 bits of fraction that a float can hold. The row's offset is a quarter of the last
// bit too high, so what should be a whole number comes out as one.
INLINE Coordinate snap(Coordinate place) {
    return place & ~511L;
}

INLINE int floor_of(Coordinate place) {
    return (int)(place >> 32);
}
INLINE int ceiling_of(Coordinate place) {
    return floor_of(place + (ONE - 1));
}
INLINE Real fraction_of(Coordinate place) {
    return as_float(0x3f800000U | (uint)place >> 9) - 1;
}
INLINE Coordinate product(Coordinate a, Coordinate b) {
    return upsample((int)mul_hi(a, b), (uint)((ulong)a * (ulong)b >> 32)) + 128;
}

#endif

#define HALF (ONE / 2)

// Moves a coordinate into an image of `length`, as SciPy does. False means the fill value.
INLINE bool map_inside(Coordinate* place, int length, int border, int order) {
    const Coordinate last = (length - 1) * ONE;
    const Coordinate given = *place;
    const Coordinate edge = clamp(given, (Coordinate)0, last);
    // Under these two borders only the taps are moved.
    if (given == edge || border == GRID_CONSTANT || (border == NEAREST && order > 1)) {
        return true;
    }
    const bool on_edge = given - edge <= EDGE_TOLERANCE && edge - given <= EDGE_TOLERANCE;
    if (border == CONSTANT || border == NEAREST || length == 1 || (border == WRAP && on_edge)) {
        *place = edge;
        return on_edge || border != CONSTANT;
    }
    const int period = border == REFLECT  ? 2 * length
                       : border == MIRROR ? 2 * length - 2
                       : border == WRAP   ? length - 1
                                          : length;
    const int whole = floor_of(given);
    *place = given - (whole - fold(whole, period, GRID_WRAP)) * ONE;
    if (border == WRAP && *place == 0 && given < 0) {
        *place = last;
    } else if (border == REFLECT && *place > last + HALF) {
        *place = (period - 1) * ONE - *place;
    } else if (border == MIRROR && *place > last) {
        // SciPy rounds this one tie before it mirrors.
        const bool rounds_first = order == 0 && given > 0 && *place == last + HALF;
        *place = rounds_first ? *place : period * ONE - *place;
    }
    return true;
}

// How taps are continued. Two borders act on coordinates, and end the spline itself in a mirror.
INLINE int tap_border(int border) {
    return border == CONSTANT || border == WRAP ? MIRROR : border;
}
