// Lists the pixels that touch a given pixel, and compares them with it. Neighbours are numbered in
// z, y, x order through a cube of 3x3x3 pixels, so number 13 is the pixel itself.
//
// CONNECTIVITY   along how many axes two pixels may differ and still touch
// DEEP           whether the image has more than one plane
// PIXEL          the type of the pixels that are compared

#include "common/keys.cl"
#include "common/tile.cl"

#define ITSELF 13
// The steps to a pixel that no flood has reached, and to one that none may enter.
#define UNREACHED 0xfffffffeU
#define BARRED 0xffffffffU

INLINE int3 towards(int neighbour) {
    return (int3)(neighbour % 3, neighbour / 3 % 3, neighbour / 9) - 1;
}

INLINE bool touches(int n) {
    return n != ITSELF && (n % 3 != 1) + (n / 3 % 3 != 1) + (n / 9 != 1) <= CONNECTIVITY;
}

#define for_neighbours(n)                                                                          \
    UNROLL for (int n = DEEP ? 0 : 9; n < (DEEP ? 27 : 18); ++n) if (touches(n))

// Whatever is compared gets this one width, so that any comparison can choose among any values.
#if PIXEL_BITS == 64
#define RANK ulong
#else
#define RANK uint
#endif
typedef VECTOR(RANK) Ranks;

#define widen VECTOR(JOIN(convert_, RANK))
#define narrow(type) VECTOR(JOIN(convert_, type))

#if LANES == 1
#define in_any_lane(condition) (condition)
#else
// PoCL's any() tests one lane after another.
#define in_any_lane(condition) has_bits(as_ulong2(convert_char16(condition)))
INLINE bool has_bits(ulong2 lanes) {
    return (lanes.x | lanes.y) != 0;
}
#endif

// Defines a reader and a writer of the LANES pixels from `at` on. The reader gives `absent` for
// those outside the window. The writer needs the first to lie inside.
#define DEFINE_ACCESS(name, Type)                                                                  \
    static __attribute__((noinline)) void read_some_##name(global const Type* pixels, int first,   \
                                                           int end, Type* some) {                  \
        UNROLL_BY(1) for (int i = max(first, 0); i < min(end, LANES); ++i) {                       \
            some[i] = pixels[i];                                                                   \
        }                                                                                          \
    }                                                                                              \
    INLINE VECTOR(Type)                                                                            \
        read_##name(global const Type* pixels, Window window, int3 at, Type absent) {              \
        const int3 place = at - window.origin;                                                     \
        if ((uint)place.z >= window.size.z || (uint)place.y >= window.size.y ||                    \
            (uint)(place.x + LANES - 1) >= window.size.x + LANES - 1) {                            \
            return absent;                                                                         \
        }                                                                                          \
        pixels += window.start + offset_of(window, at);                                            \
        if (LANES == 1 || (place.x >= 0 && place.x + LANES <= window.size.x)) {                    \
            return load_lanes(pixels);                                                             \
        }                                                                                          \
        VECTOR(Type) some = absent;                                                                \
        read_some_##name(pixels, -place.x, window.size.x - place.x, (Type*)&some);                 \
        return some;                                                                               \
    }                                                                                              \
    INLINE void write_##name(global Type* pixels, Window window, int3 at, VECTOR(Type) values) {   \
        pixels += window.start + offset_of(window, at);                                            \
        const int count = window.origin.x + window.size.x - at.x;                                  \
        if (LANES == 1 || count >= LANES) {                                                        \
            store_lanes(global, Type, values, pixels);                                             \
            return;                                                                                \
        }                                                                                          \
        Type some[LANES];                                                                          \
        store_lanes(private, Type, values, some);                                                  \
        UNROLL_BY(1) for (int i = 0; i < count; ++i) {                                             \
            pixels[i] = some[i];                                                                   \
        }                                                                                          \
    }

DEFINE_ACCESS(pixels, PIXEL)
DEFINE_ACCESS(bytes, uchar)
DEFINE_ACCESS(words, uint)

// Keys in which -0 equals 0, and every NaN equals every other. So does a pixel that is absent.
INLINE Ranks read_ranks(global const PIXEL* input, Window window, int3 at, WORD flip) {
#if PIXEL_IS_FLOAT
    const Keys bits = as_bits(read_pixels(input, window, at, NAN));
    const Keys keys = to_keys(as_pixels(bits == TOP_BIT ? 0 : bits), flip);
    return keys > INFINITE_KEY ? NOTHING : keys;
#else
    return widen(to_keys(read_pixels(input, window, at, (PIXEL)(NOTHING ^ flip)), flip));
#endif
}
