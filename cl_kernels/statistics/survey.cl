// Finds how many pixels of a volume are finite, their least and greatest key, and perhaps their
// sums: one load and about ten integer operations a pixel, or forty with the sums. Each group
// writes a record, with the words of reference::Survey, and the host merges those.
//
// SUMS   whether to add up the terms and their squares

#include "statistics/pieces.cl"

typedef struct {
    ulong finite;
    ulong below; // how many are -infinity
    ulong above;
    ulong least;
    ulong most;
    ulong sum[2]; // the lowest word comes first
    ulong squares[3];
} Survey;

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

INLINE void add_term(Survey* survey, ulong term) {
    add_wide(survey->sum, term, 0);
    const bool small = PIXEL_IS_FLOAT ? false : PIXEL_BITS <= 32;
    survey->squares[2] += add_wide(survey->squares, term * term, small ? 0 : mul_hi(term, term));
}

INLINE Survey merge(Survey a, Survey b) {
    a.finite += b.finite;
    a.below += b.below;
    a.above += b.above;
    a.least = min(a.least, b.least);
    a.most = max(a.most, b.most);
    add_wide(a.sum, b.sum[0], b.sum[1]);
    a.squares[2] += b.squares[2] + add_wide(a.squares, b.squares[0], b.squares[1]);
    return a;
}

KERNEL survey(int4 first_group, int groups, global const PIXEL* input, long4 size, long4 place,
              global Survey* records, int exponent) {
    local Survey surveys[GROUP];
    Survey own = {0, 0, 0, 0, 0, {0, 0}, {0, 0, 0}};
    // While they fit, narrow numbers are quicker.
    uint finite = 0;
    uint below = 0;
    uint above = 0;
    WORD least = NOTHING;
    WORD most = 0;
#define SURVEY(index, pixel)                                                                       \
    const WORD key = key_of(pixel);                                                                \
    finite += is_finite(key);                                                                      \
    below += is_infinite(key, 0);                                                                  \
    above += is_infinite(key, INFINITE_KEY);                                                       \
    least = min(least, is_finite(key) ? key : (WORD)NOTHING);                                      \
    most = max(most, is_finite(key) ? key : (WORD)0);                                              \
    if (SUMS && is_finite(key)) {                                                                  \
        add_term(&own, term_of(pixel, exponent));                                                  \
    }
    visit_share(first_group, groups, input, size, place, SURVEY);
    own.finite = finite;
    own.below = below;
    own.above = above;
    own.least = least;
    own.most = most;

    const int item = this_item();
    surveys[item] = own;
    for (int pairs = GROUP / 2; pairs > 0; pairs /= 2) {
        synchronize();
        if (item < pairs) {
            surveys[item] = merge(surveys[item], surveys[item + pairs]);
        }
    }
    if (item == 0) {
        records[this_group(first_group).x] = surveys[0];
    }
}
