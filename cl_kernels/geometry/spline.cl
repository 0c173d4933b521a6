// Gives the weights of B-splines of orders 0 to 5, and declares the parameters that the resampling
// kernels share.
//
// ORDER_X, ORDER_Y, ORDER_Z   the order of the spline along each axis of the input

#include "geometry/coordinates.cl"

// `fill` has the output's type, and `blended_fill` is for taps beyond a grid-constant border.
#define RESAMPLE_PARAMETERS                                                                        \
    int4 first_group, global const INPUT *input, Tile input_tile, global STORED *output,           \
        Tile output_tile, Row row_x, Row row_y, Row row_z, int border, OUTPUT fill,                \
        Real blended_fill, ulong8 ending

// Nearest-neighbour copies pixels, and never passes an integer through floating point.
#if ORDER_X + ORDER_Y + ORDER_Z == 0
typedef OUTPUT Value;
#define TAP_FILL fill
#define finish(value) (value)
#define add_tap(sum, taps, k, order, value) (value)
#else
typedef Real Value;
#define TAP_FILL blended_fill
#define finish(value) to_output(value)
#define add_tap(sum, taps, k, order, value)                                                        \
    weigh(sum, weight_of(&(taps), k, order), k, order, value)
#endif

typedef struct {
    int first;
    Real weights[6];
} Taps;

// By the recurrence of Cox and de Boor.
INLINE Taps taps_at(Coordinate place, int order) {
    const Coordinate knot = order % 2 == 0 ? place + HALF : place;
    const Real t = fraction_of(knot);
    Taps taps;
    taps.first = floor_of(knot) - order / 2;
    taps.weights[0] = order == 0 ? 1 : 1 - t;
    taps.weights[1] = t;
    UNROLL for (int degree = 2; degree <= 5; ++degree) {
        if (degree <= order) {
            Real carried = 0;
            UNROLL for (int k = 0; k < degree; ++k) {
                const Real share = taps.weights[k] * ((Real)1 / degree);
                taps.weights[k] = multiply_add(k + 1 - t, share, carried);
                carried = (t + (degree - k - 1)) * share;
            }
            taps.weights[degree] = carried;
        }
    }
    return taps;
}

// Registers cannot be indexed by a loop's counter.
INLINE Real weight_of(const Taps* taps, int k, int order) {
    Real weight = taps->weights[0];
    UNROLL for (int i = 1; i <= 5; ++i) {
        weight = i <= order && i == k ? taps->weights[i] : weight;
    }
    return weight;
}

// A linear tap without weight is left out, in case it is NaN or infinite.
INLINE Real weigh(Real sum, Real weight, int k, int order, Real value) {
    if (k == 0) {
        return order == 0 ? value : weight * value;
    }
    return order == 1 && weight == 0 ? sum : multiply_add(weight, value, sum);
}

// The spline within one plane. If `may_fill`, any of the offsets may be FILL.
INLINE Value sample_plane(global const INPUT* input, Offset plane, const Offset* rows,
                          const Offset* columns, const Taps* y, const Taps* x, bool may_fill,
                          Value fill) {
    Value sum = 0;
    UNROLL for (int j = 0; j <= ORDER_Y; ++j) {
        global const INPUT* row = input + (plane + rows[j]);
        Value line = 0;
        UNROLL for (int i = 0; i <= ORDER_X; ++i) {
            const Value value =
                may_fill && (plane | rows[j] | columns[i]) < 0 ? fill : (Value)row[columns[i]];
            line = add_tap(line, *x, i, ORDER_X, value);
        }
        sum = add_tap(sum, *y, j, ORDER_Y, line);
    }
    return sum;
}

INLINE void locate_taps(Offset* offsets, Extent extent, int first, int order, int border) {
    UNROLL for (int k = 0; k <= 5; ++k) {
        if (k <= order) {
            offsets[k] = locate(extent, first + k, tap_border(border));
        }
    }
}
