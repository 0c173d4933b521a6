// Sums pixels and their squares in wide integers, so that the order of adding does not matter. For
// that, each pixel first becomes a whole number, called its *term*. reference/survey.hpp says how.

#include "common/keys.cl"

// Adds `low` and `high` to the first two words, and returns the carry.
INLINE ulong add_wide(ulong* words, ulong low, ulong high) {
    words[0] += low;
    const ulong carry = words[0] < low;
    const ulong partial = words[1] + high;
    words[1] = partial + carry;
    return partial < high || words[1] < carry;
}

#if PIXEL_IS_FLOAT

// The pixel in units of 2^(exponent - 62), rounded, plus 2^63. No pixel has a greater exponent.
INLINE ulong term_of(PIXEL pixel, int exponent) {
    const int digits = PIXEL_BITS == 32 ? 23 : 52;
    const int bias = PIXEL_BITS == 32 ? 127 : 1023;
    const KEY bits = as_bits(pixel);
    const int biased = (int)((bits & ~TOP_BIT) >> digits);
    const ulong whole = (ulong)((bits & MANTISSA) + (biased > 0 ? MANTISSA + 1 : 0));
    const int drop = exponent + bias - max(biased, 1);
    const ulong size = drop < 64 ? ((whole << (62 - digits)) + (1UL << drop >> 1)) >> drop : 0;
    return (1UL << 63) + ((bits & TOP_BIT) != 0 ? -size : size);
}

#define is_finite(key) ((WORD)((key)-1) < INFINITE_KEY - 1)
#define is_infinite(key, which) ((key) == (which))

#else

#define term_of(pixel, exponent) ((ulong)key_of(pixel))
#define is_finite(key) true
#define is_infinite(key, which) false

#endif

// To a sum of two words and a sum of squares of three, in which the lowest word comes first.
INLINE void add_term(ulong* sum, ulong* squares, ulong term) {
    add_wide(sum, term, 0);
    const bool small = PIXEL_IS_FLOAT ? false : PIXEL_BITS <= 32;
    squares[2] += add_wide(squares, term * term, small ? 0 : mul_hi(term, term));
}
