// Turns pixels into *keys*, and back. A key is an unsigned integer that sorts as the pixel does, or
// in reverse for a maximum, so that every filter only has to find the least key.
//
// One program then serves both minimum and maximum, and the result is exact to the bit. NaN sorts
// last, so it is skipped. -0 sorts below 0. Denormal floats survive even on devices whose
// arithmetic flushes them to zero.
//
// PIXEL   the pixel type, which PIXEL_BITS, PIXEL_IS_FLOAT and PIXEL_IS_SIGNED describe

#include "common/base.cl"

#if PIXEL_BITS == 8
#define KEY uchar
#elif PIXEL_BITS == 16
#define KEY ushort
#elif PIXEL_BITS == 32
#define KEY uint
#define SIGNED_KEY int
#define MANTISSA 0x007fffffU
#else
#define KEY ulong
#define SIGNED_KEY long
#define MANTISSA 0x000fffffffffffffUL
#endif

// A single narrow key is kept in a whole register, where it needs no masking.
#if LANES == 1 && PIXEL_BITS < 32
#define WORD uint
#else
#define WORD KEY
#endif

typedef VECTOR(PIXEL) Pixels;
typedef VECTOR(WORD) Keys;

#define TOP_BIT ((KEY)((KEY)1 << (PIXEL_BITS - 1)))
// The key that no minimum ever chooses.
#define NOTHING ((KEY)-1)

#define as_bits VECTOR(JOIN(as_, KEY))
#define as_pixels VECTOR(JOIN(as_, PIXEL))

// What keys are XORed with: it reverses the order for a maximum, and lifts signed integers.
INLINE WORD flip_for(bool maximum) {
    const KEY lift = PIXEL_IS_FLOAT ? 0 : PIXEL_IS_SIGNED * TOP_BIT;
    return (KEY)((maximum ? NOTHING : 0) ^ lift);
}

// The keys of floats run from 0 for -infinity to this one for infinity. NaN lies above.
#define INFINITE_KEY ((KEY)(NOTHING - 2 * MANTISSA))

#define key_of(pixel) to_keys(pixel, flip_for(false))
#define pixel_of(key) to_pixels(key, flip_for(false))

#if PIXEL_IS_FLOAT

INLINE Keys spread_top_bit(Keys bits) {
    return as_bits(VECTOR(JOIN(as_, SIGNED_KEY))(bits) >> (PIXEL_BITS - 1));
}

// In the order of their bits, MANTISSA kinds of NaN lie below -infinity. They wrap round to the
// top.
INLINE Keys to_keys(Pixels pixels, WORD flip) {
    const Keys bits = as_bits(pixels);
    return (bits ^ (spread_top_bit(bits) | TOP_BIT) ^ flip) - MANTISSA;
}

INLINE Pixels to_pixels(Keys keys, WORD flip) {
    keys = (keys + MANTISSA) ^ flip;
    return as_pixels(keys ^ (~spread_top_bit(keys) | TOP_BIT));
}

#define subtract(a, b) ((a) - (b))

#else

INLINE Keys to_keys(Pixels pixels, WORD flip) {
    return as_bits(pixels) ^ flip;
}

INLINE Pixels to_pixels(Keys keys, WORD flip) {
    return as_pixels((VECTOR(KEY))(keys ^ flip));
}

#define subtract(a, b) sub_sat(a, b)

#endif
