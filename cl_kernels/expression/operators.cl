// Defines those operators of expressions that OpenCL C lacks, or for which it has other rules than
// docs/expressions.md gives.

#include "common/base.cl"

// NaN in either operand gives NaN, which fmin and fmax would skip.
#define MINIMUM(a, b) ((a < b || a != a) ? a : b)
#define MAXIMUM(a, b) ((a > b || a != a) ? a : b)

// NVIDIA's compiler and PoCL's take the result of abs to be below 2^(bits - 1), which is wrong for
// the lowest integer. They would also recognise a plain negation as abs.
#define MAGNITUDE(Unsigned, a) (a < 0 ? add_sat((Unsigned)~a, (Unsigned)1) : (Unsigned)a)

// Squares are common, and pow is slow and may be 16 units in the last place off.
#define POWER(a, b) (b == 2 ? a * a : pow(a, b))

// Python's // and %, which round the quotient down where C rounds it towards zero. As in NumPy, an
// integer divided by zero is 0. The lowest integer divided by -1 would overflow.
#define OVERSHOT(rest, b) (rest != 0 && (rest < 0) != (b < 0))
#define FLOOR_DIVIDE_unsigned(T, a, b) (b == 0 ? 0 : a / b)
#define FLOOR_DIVIDE_signed(T, a, b)                                                               \
    (b == 0 ? 0 : b == -1 ? sub_sat((T)0, a) : a / b - OVERSHOT(a % b, b))
#define FLOOR_DIVIDE_float(T, a, b)                                                                \
    (b == 0 ? a / b : rint((a - fmod(a, b)) / b) - OVERSHOT(fmod(a, b), b))
#define MODULO_unsigned(T, a, b) (b == 0 ? 0 : a % b)
#define MODULO_signed(T, a, b) (b == 0 || b == -1 ? 0 : a % b + (OVERSHOT(a % b, b) ? b : 0))
#define MODULO_float(T, a, b) (fmod(a, b) + (OVERSHOT(fmod(a, b), b) ? b : 0))

// Floats to integers, halves away from zero. OpenCL's conversions round halves to even, and drivers
// disagree on how they saturate. Adding a whole half would carry the number just below it up to 1.
#define NEARLY_HALF_float 0x1.fffffep-2f
#define NEARLY_HALF_double 0x1.fffffffffffffp-2
#define DEFINE_ROUNDING(To, From, lowest, highest)                                                 \
    static inline To To##_from_##From(From value) {                                                \
        const From push = lowest < 0 ? copysign(NEARLY_HALF_##From, value) : NEARLY_HALF_##From;   \
        const To rounded = value > (From)lowest ? (To)(value + push) : value < 0 ? lowest : 0;     \
        return value >= (From)highest ? highest : rounded;                                         \
    }

#define DEFINE_ROUNDINGS(From)                                                                     \
    DEFINE_ROUNDING(uchar, From, 0, UCHAR_MAX)                                                     \
    DEFINE_ROUNDING(char, From, CHAR_MIN, CHAR_MAX)                                                \
    DEFINE_ROUNDING(ushort, From, 0, USHRT_MAX)                                                    \
    DEFINE_ROUNDING(short, From, SHRT_MIN, SHRT_MAX)                                               \
    DEFINE_ROUNDING(uint, From, 0, UINT_MAX)                                                       \
    DEFINE_ROUNDING(int, From, INT_MIN, INT_MAX)                                                   \
    DEFINE_ROUNDING(ulong, From, 0, ULONG_MAX)                                                     \
    DEFINE_ROUNDING(long, From, LONG_MIN, LONG_MAX)

DEFINE_ROUNDINGS(float)
#if HAS_DOUBLE
DEFINE_ROUNDINGS(double)
#endif

// Arithmetic on any mix of long and ulong. A magnitude saturates, and then so does the result.
typedef struct {
    ulong magnitude;
    int negative;
} Wide;

static inline Wide wide_from_ulong(ulong value) {
    const Wide wide = {value, 0};
    return wide;
}

static inline Wide wide_from_long(long value) {
    const Wide wide = {min((ulong)value, 0 - (ulong)value), value < 0};
    return wide;
}

static inline ulong ulong_from_wide(Wide wide) {
    return wide.negative ? 0 : wide.magnitude;
}

static inline long long_from_wide(Wide wide) {
    const ulong magnitude = min(wide.magnitude, (ulong)LONG_MAX + (ulong)wide.negative);
    return as_long(wide.negative ? 0 - magnitude : magnitude);
}

static inline Wide wide_sum(Wide a, Wide b) {
    const ulong larger = max(a.magnitude, b.magnitude);
    const ulong smaller = min(a.magnitude, b.magnitude);
    const Wide sum = {a.negative == b.negative ? larger + min(smaller, ~larger) : larger - smaller,
                      a.magnitude > b.magnitude ? a.negative : b.negative};
    return sum;
}

static inline Wide wide_difference(Wide a, Wide b) {
    b.negative = !b.negative;
    return wide_sum(a, b);
}

static inline Wide wide_product(Wide a, Wide b) {
    const Wide product = {mul_hi(a.magnitude, b.magnitude) == 0 ? a.magnitude * b.magnitude
                                                                : ULONG_MAX,
                          a.negative != b.negative};
    return product;
}
