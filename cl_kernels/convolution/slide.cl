// Slides a line of weights along a line of values, for several neighbouring sums at once.
//
// RUN              how many sums there are
// COUNTS(weight)   whether a weight is used; the file that includes this one defines it

#include "common/real.cl"

// Adds `count` weighted values, at most RUN, to each of RUN neighbouring sums. Each load serves
// them all. `window` holds the first RUN - 1 values, and is then moved on.
#define ADD_SOME(sums, weights, tap, count, value)                                                 \
    UNROLL for (int k = 0; k < RUN; ++k) {                                                         \
        window[RUN - 1 + k] = k < (count) ? value(tap + RUN - 1 + k) : 0;                          \
    }                                                                                              \
    UNROLL for (int k = 0; k < RUN; ++k) {                                                         \
        const Real weight = (weights)[tap + k];                                                    \
        if (k < (count) && COUNTS(weight)) {                                                       \
            UNROLL for (int i = 0; i < RUN; ++i) {                                                 \
                sums[i] = multiply_add((Reals)weight, window[i + k], sums[i]);                     \
            }                                                                                      \
        }                                                                                          \
    }                                                                                              \
    UNROLL for (int i = 0; i < RUN - 1; ++i) {                                                     \
        window[i] = window[RUN + i];                                                               \
    }

// The same for any number of them. The table of weights has RUN more than it needs.
#define ADD_TAPS(sums, weights, taps, value)                                                       \
    Reals window[2 * RUN - 1];                                                                     \
    UNROLL for (int i = 0; i < RUN - 1; ++i) {                                                     \
        window[i] = value(i);                                                                      \
    }                                                                                              \
    int tap = 0;                                                                                   \
    for (; tap + RUN <= (taps); tap += RUN) {                                                      \
        ADD_SOME(sums, weights, tap, RUN, value)                                                   \
    }                                                                                              \
    ADD_SOME(sums, weights, tap, (taps)-tap, value)
