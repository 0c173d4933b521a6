// Copies pixels from one layout in memory to another, for crops, flips, transposes and joins. Each
// pixel costs one load and one store.
//
// The host first merges any axes that follow each other in memory. It calls the two innermost ones
// that remain columns and rows, so that the output's pixels lie closest together along a row. A
// group copies one block. The block's sides are powers of two, so a narrow
// image fills it too, and finding a pixel needs no division.
//
// The kernel `move` is for an input whose pixels also lie closest along a row. `transpose` is for
// one whose pixels lie closest down a column: it reads a block by columns into local memory, and
// writes it by rows.
//
// PIXEL       an unsigned integer type of the pixel's size
// AREA_BITS   how many pixels a block has, as a power of two

#include "common/base.cl"

#define AREA (1 << AREA_BITS)
#define PIXELS (AREA / GROUP)

// A stride for each of five axes, and then the offset of the first pixel.
typedef long8 Walk;

typedef struct {
    long2 corner; // its first column and row
    long3 outer;  // its index along the other axes
    int2 size;    // in columns and rows, cut off at the edge
} Patch;

INLINE Patch this_patch(int4 first_group, int2 bits, long4 size) {
    const int3 group = this_group(first_group);
    const int2 full = (int2)(1) << bits;
    const uint rest = (uint)group.z / (uint)size.s2;
    Patch patch;
    patch.corner = convert_long2(group.xy) * convert_long2(full);
    patch.outer.s0 = (uint)group.z - rest * (uint)size.s2;
    patch.outer.s1 = rest % (uint)size.s3;
    patch.outer.s2 = rest / (uint)size.s3;
    patch.size = convert_int2(min(convert_long2(full), size.s01 - patch.corner));
    return patch;
}

INLINE long start_of(Patch patch, Walk walk) {
    const long2 inner = patch.corner * walk.s01;
    const long3 outer = patch.outer * walk.s234;
    return walk.s5 + inner.s0 + inner.s1 + outer.s0 + outer.s1 + outer.s2;
}

INLINE long along(int2 place, long2 strides) {
    return place.s0 * strides.s0 + place.s1 * strides.s1;
}

#if GROUP == 1

INLINE void move_row(global const PIXEL* input, long from, global PIXEL* output, long to,
                     int count) {
    for (int x = 0; x < count; ++x) {
        output[x * to] = input[x * from];
    }
}

KERNEL move(int4 first_group, int2 bits, long4 size, Walk from, Walk to,
            global const PIXEL* restrict input, global PIXEL* restrict output) {
    const Patch patch = this_patch(first_group, bits, size);
    input += start_of(patch, from);
    output += start_of(patch, to);
    for (int y = 0; y < patch.size.y; ++y, input += from.s1, output += to.s1) {
        // With constant strides, a CPU's compiler turns the loop into vectors.
        if (to.s0 == 1 && from.s0 == 1) {
            move_row(input, 1, output, 1, patch.size.x);
        } else if (to.s0 == 1 && from.s0 == -1) {
            move_row(input, -1, output, 1, patch.size.x);
        } else {
            move_row(input, from.s0, output, to.s0, patch.size.x);
        }
    }
}

typedef JOIN(PIXEL, 8) Eight;

// Eight columns of eight become eight rows, after three rounds of parting even lanes from odd.
INLINE void transpose_square(global const PIXEL* input, long from, global PIXEL* output, long to) {
    Eight lines[8];
    UNROLL for (int i = 0; i < 8; ++i) {
        lines[i] = vload8(0, input + i * from);
    }
    UNROLL for (int pass = 0; pass < 3; ++pass) {
        Eight parted[8];
        UNROLL for (int i = 0; i < 4; ++i) {
            parted[i] = (Eight)(lines[2 * i].even, lines[2 * i + 1].even);
            parted[i + 4] = (Eight)(lines[2 * i].odd, lines[2 * i + 1].odd);
        }
        UNROLL for (int i = 0; i < 8; ++i) {
            lines[i] = parted[i];
        }
    }
    UNROLL for (int i = 0; i < 8; ++i) {
        store_vector(global, Eight, lines[i], output + i * to);
    }
}

// A CPU's cache does the work of local memory.
KERNEL transpose(int4 first_group, int2 bits, long4 size, Walk from, Walk to,
                 global const PIXEL* restrict input, global PIXEL* restrict output) {
    const Patch patch = this_patch(first_group, bits, size);
    input += start_of(patch, from);
    output += start_of(patch, to);
    const int2 squares = from.s1 == 1 && to.s0 == 1 ? patch.size & ~7 : (int2)(0);
    for (int y = 0; y < squares.y; y += 8) {
        for (int x = 0; x < squares.x; x += 8) {
            transpose_square(input + x * from.s0 + y, from.s0, output + y * to.s1 + x, to.s1);
        }
    }
    for (int y = 0; y < patch.size.y; ++y) {
        const int2 rest = (int2)(y < squares.y ? squares.x : 0, y);
        move_row(input + along(rest, from.s01), from.s0, output + along(rest, to.s01), to.s0,
                 patch.size.x - rest.x);
    }
}

#else

// Where pixel `number` of a block lies, if the block is counted in lines of 2^bits.
INLINE int2 place_of(int number, int bits) {
    return (int2)(number & ((1 << bits) - 1), number >> bits);
}

// A work-item has the pixels this_item() + i * GROUP of a block. The two terms share no bit, so
// their places add up, and the second place is the same for the whole group.
#define FOR_EACH_PIXEL(bits, size, strides, statement)                                             \
    UNROLL for (int i = 0; i < PIXELS; ++i) {                                                      \
        const int2 own = place_of(this_item(), bits);                                              \
        const int2 common = place_of(i * GROUP, bits);                                             \
        const int2 place = own + common;                                                           \
        const long offset = along(own, strides) + along(common, strides);                          \
        if (place.s0 < (size).s0 && place.s1 < (size).s1) {                                        \
            statement;                                                                             \
        }                                                                                          \
    }

KERNEL move(int4 first_group, int2 bits, long4 size, Walk from, Walk to,
            global const PIXEL* restrict input, global PIXEL* restrict output) {
    const Patch patch = this_patch(first_group, bits, size);
    input += start_of(patch, from);
    output += start_of(patch, to);
    // Every load is issued before the first store, which hides the memory's latency.
    PIXEL pixels[PIXELS] = {0};
    FOR_EACH_PIXEL(bits.x, patch.size, from.s01, pixels[i] = input[offset])
    FOR_EACH_PIXEL(bits.x, patch.size, to.s01, output[offset] = pixels[i])
}

// A word of padding after every 64 pixels spreads a row over the banks of local memory.
#define PADDED(number)                                                                             \
    ((number) + ((number) >> 6) * (sizeof(PIXEL) < 4 ? 4 / (int)sizeof(PIXEL) : 1))

// Most blocks are as square as can be. Knowing that, a compiler works out much of each place
// itself.
#define SQUARE ((int2)(AREA_BITS - AREA_BITS / 2, AREA_BITS / 2))
#define WITH_BITS(work)                                                                            \
    if (bits.y == SQUARE.y) {                                                                      \
        work(SQUARE)                                                                               \
    } else {                                                                                       \
        work(bits)                                                                                 \
    }

KERNEL transpose(int4 first_group, int2 bits, long4 size, Walk from, Walk to,
                 global const PIXEL* restrict input, global PIXEL* restrict output) {
    local PIXEL columns[PADDED(AREA)];
    const Patch patch = this_patch(first_group, bits, size);
    input += start_of(patch, from);
    output += start_of(patch, to);
    PIXEL pixels[PIXELS] = {0};
#define READ(bits) FOR_EACH_PIXEL((bits).y, patch.size.yx, from.s10, pixels[i] = input[offset])
    WITH_BITS(READ)
    UNROLL for (int i = 0; i < PIXELS; ++i) {
        columns[PADDED(this_item() + i * GROUP)] = pixels[i];
    }
    synchronize();
#define WRITE(bits)                                                                                \
    FOR_EACH_PIXEL((bits).x, patch.size, to.s01,                                                   \
                   output[offset] = columns[PADDED((place.x << (bits).y) + place.y)])
    WITH_BITS(WRITE)
}

#endif
