// Holds keys in *words*, of which a GPU compares or moves one in each instruction. Two keys of up
// to 16 bits can share a word, which halves the work of a filter.
//
// PAIRED        whether they do; undefined for kernels that only compare single keys or vectors
// HAS_PAIR_MIN  whether the device has NVIDIA's instruction for the minimum of such pairs, which
//               its compiler does not find by itself

#include "common/keys.cl"

#if PAIRED

#define PER_WORD 2
typedef uint Word;

INLINE Word lesser(Word a, Word b) {
#if HAS_PAIR_MIN
    Word least;
    __asm__("min.u16x2 %0, %1, %2;" : "=r"(least) : "r"(a), "r"(b));
    return least;
#else
    return as_uint(min(as_ushort2(a), as_ushort2(b)));
#endif
}

INLINE Word greater(Word a, Word b) {
#if HAS_PAIR_MIN
    Word most;
    __asm__("max.u16x2 %0, %1, %2;" : "=r"(most) : "r"(a), "r"(b));
    return most;
#else
    return as_uint(max(as_ushort2(a), as_ushort2(b)));
#endif
}

#define word_of(first, second) ((Word)(first) | (Word)(second) << 16)
#define key_in(word, which) ((word) >> 16 * (which)&0xffff)

#else

#define PER_WORD 1
typedef Keys Word;

#define lesser min
#define greater max
#define word_of(first, second) (first)
#define key_in(word, which) (word)

#endif

#define NO_WORD word_of(NOTHING, NOTHING)
#define FOR_HALVES(h) UNROLL for (int h = 0; h < PER_WORD; ++h)

// Turns the keys for a minimum into those for a maximum, or back. NaN still sorts last.
INLINE Word reversed(Word word) {
#if PIXEL_IS_FLOAT
    return INFINITE_KEY - word;
#else
    return word ^ NO_WORD;
#endif
}
