// Gives each pixel a new value that depends only on its old one. For a threshold, the result is a
// mask, which takes two comparisons. For rescaling, it is a *ramp* from 0 to the greatest result,
// which takes about twenty operations. Either way a pixel costs one load and one store.
//
// OUTPUT   the type of the result; for integers, the unsigned type of their size
// MASK     whether the result is a mask instead of a ramp
// REAL     the type in which a ramp of floats is computed: float or double
// LIFT     what a ramp of integers is XORed with: the top bit if the result is really signed

#include "statistics/pieces.cl"

#if MASK

// The settings are the first and last key of the foreground.
INLINE OUTPUT remapped(PIXEL pixel, ulong8 settings) {
    const KEY key = key_of(pixel);
    return (key >= (KEY)settings.s0) & (key <= (KEY)settings.s1);
}

#elif PIXEL_IS_FLOAT

// The settings hold REALs, which prepare_float_ramp() in rescale.cpp explains.
#if REAL_BITS == 32
#define setting(word) as_float((uint)(word))
#else
#define setting(word) as_double(word)
#endif

INLINE OUTPUT remapped(PIXEL pixel, ulong8 settings) {
    const REAL value = (REAL)pixel * setting(settings.s2);
    const REAL rise = (value - setting(settings.s3) - setting(settings.s4)) * setting(settings.s5);
    const KEY key = key_of(pixel);
    const REAL share = key < (KEY)settings.s0    ? 0
                       : key >= (KEY)settings.s1 ? 1
                                                 : clamp(rise, (REAL)0, (REAL)1);
#if OUTPUT_IS_FLOAT
    return key > INFINITE_KEY ? (OUTPUT)pixel : (OUTPUT)share;
#else
    const OUTPUT level = JOIN(JOIN(convert_, OUTPUT), _sat)(round(share * (REAL)(OUTPUT)-1));
    return key > INFINITE_KEY ? 0 : level ^ LIFT;
#endif
}

#else

// The settings are a reference::IntegerRamp, whose numbers have 64 bits before the point and 64
// after. So every device gives the same result, with or without doubles.
INLINE OUTPUT remapped(PIXEL pixel, ulong8 settings) {
    const WORD key = key_of(pixel);
    const ulong steps = (WORD)(key - (WORD)settings.s0);
    const ulong fraction = steps * settings.s2 + settings.s4;
    const ulong rest = mul_hi(steps, settings.s2) + (fraction < settings.s4);
#if OUTPUT_IS_FLOAT || OUTPUT_BITS == 64
    const ulong rise = add_sat(mad_sat(steps, settings.s3, settings.s5), rest);
#else
    const ulong rise = steps * settings.s3 + settings.s5 + rest;
#endif
    const ulong level = key < (WORD)settings.s0 ? 0 : key > (WORD)settings.s1 ? ULONG_MAX : rise;
#if OUTPUT_IS_FLOAT
    return (OUTPUT)level * 0x1p-64f;
#else
    return (OUTPUT)level ^ LIFT;
#endif
}

#endif

KERNEL remap(int4 first_group, long4 size, global const PIXEL* restrict input, long4 input_place,
             global OUTPUT* restrict output, long4 output_place, ulong8 settings) {
    const int3 group = this_group(first_group);
    const Piece piece = piece_at(size, group.x, group.y, group.z);
    input += start_of(piece, input_place);
    output += start_of(piece, output_place);
#define REMAP(index, pixel) output[index] = remapped(pixel, settings)
    visit_piece(input, piece.count, REMAP)
}
