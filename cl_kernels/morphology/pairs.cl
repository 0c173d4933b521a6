// Reads and writes words whose two keys are neighbours along x. Where a pair is aligned in memory,
// one load or store moves both of its pixels.

#include "morphology/filter.cl"

#if PAIRED

#define TWO(type) JOIN(type, 2)

// Whether every row of a window has a whole word of pixels at this address.
#define is_aligned(pointer, window)                                                                \
    ((((size_t)(pointer) / sizeof *(pointer) | (window).row_stride | (window).plane_stride) &      \
      1) == 0)

// Two neighbouring pixels, as the bits of a word.
INLINE Word load_pair(global const PIXEL* pixels) {
#if PIXEL_BITS == 16
    return *(global const Word*)pixels;
#else
    const Word both = *(global const ushort*)pixels;
    return word_of(both & 0xff, both >> 8);
#endif
}

INLINE Word read_pair(const Filter* filter, Offset column, Offset row) {
    const Word fill = word_of((KEY)filter->fill, (KEY)filter->fill);
    const Word pixels = MAY_FILL && row < 0 ? fill : load_pair(filter->input + column + row);
    return pixels ^ word_of(filter->flip, filter->flip);
}

// As finish(), for a whole column of aligned pairs. With a difference, they must be unsigned.
INLINE void finish_pairs(const Filter* filter, int3 at, const Word* words) {
    Word pairs[RESULTS];
    FOR_RESULTS(i) {
        pairs[i] = words[i] ^ word_of(filter->flip, filter->flip);
    }
    if (filter->difference != NO_DIFFERENCE) {
        global const PIXEL* others = filter->other + (at.y * filter->with.row_stride + at.x);
        FOR_RESULTS(i) {
            // This stops at 0, so neither half borrows from the other.
            const Word other = load_pair(others + i * filter->with.row_stride);
            const Word larger = filter->difference == OTHER_MINUS_RESULT ? other : pairs[i];
            pairs[i] = larger - lesser(other, pairs[i]);
        }
    }
    global STORED* output = filter->output + (at.y * filter->to.row_stride + at.x);
    FOR_RESULTS(i) {
        global STORED* place = output + i * filter->to.row_stride;
#if PIXEL_BITS == 16 && !defined ENDING
        *(global Word*)place = pairs[i];
#else
        *(global TWO(STORED)*)place =
            (TWO(STORED))(ended((PIXEL)key_in(pairs[i], 0), filter->ending),
                          ended((PIXEL)key_in(pairs[i], 1), filter->ending));
#endif
    }
}

#endif

// Writes RESULTS words down a column of the block.
INLINE void finish_words(const Filter* filter, int3 at, const Word* words) {
    const int valid = filter->block.size.y - at.y;
#if PAIRED
    if (valid >= RESULTS && at.x + 1 < filter->block.size.x &&
        is_aligned(filter->output, filter->to) &&
        (filter->difference == NO_DIFFERENCE ||
         (!PIXEL_IS_SIGNED * is_aligned(filter->other, filter->with)))) {
        finish_pairs(filter, at, words);
        return;
    }
#endif
    UNROLL_BY(1) for (int h = 0; h < PER_WORD; ++h) {
        Keys keys[RESULTS];
        FOR_RESULTS(i) {
            keys[i] = key_in(words[i], h);
        }
        finish(filter, at + (int3)(h, 0, 0), (int3)(0, 1, 0),
               at.x + h < filter->block.size.x ? valid : 0, keys);
    }
}
