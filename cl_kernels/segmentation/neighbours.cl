// The pixels that touch one pixel, and how they compare.
//
// Neighbours are numbered in C order through a cube of 3x3x3, so that 13 is the pixel itself.
//
// CONNECTIVITY   along how many axes two pixels may differ and still touch
// DEEP           whether the image has more than one plane
// PIXEL          the type that is compared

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

// Runs a statement for each neighbour `n` that has its bit in `some`.
#define for_neighbours(n, some)                                                                    \
    UNROLL for (int n = DEEP ? 0 : 9; n < (DEEP ? 27 : 18);                                        \
                ++n) if (touches(n) && ((some) >> n & 1) != 0)

// A bit for each neighbour that the window holds.
INLINE uint neighbours_in(Window window, int3 at) {
    at -= window.origin;
    const uint3 first = (uint3)(0x1249249, 0x01c0e07, 0x00001ff);
    const uint3 absent = (first & as_uint3(at == 0)) |
                         (first << (uint3)(2, 6, 18) & as_uint3(at == window.size - 1));
    return ~(absent.x | absent.y | absent.z);
}

INLINE Offset offset_to(Window window, int neighbour) {
    const int3 step = towards(neighbour);
    return step.z * window.plane_stride + step.y * window.row_stride + step.x;
}

// A key in which -0 equals 0, and every NaN equals every other.
INLINE WORD rank_of(PIXEL pixel, WORD flip) {
#if PIXEL_IS_FLOAT
    const WORD key = to_keys(as_bits(pixel) == TOP_BIT ? 0 : pixel, flip);
    return key > INFINITE_KEY ? NOTHING : key;
#else
    return to_keys(pixel, flip);
#endif
}
