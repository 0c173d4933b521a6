// Selects a percentile of any footprint one bit at a time, from the highest bit down. It looks at
// 32 neighbours with each instruction, so a pixel costs about 5 instructions for each bit of its
// type and each 32 pixels of the footprint's box, whatever the image shows.
//
// A group makes a stretch of one output row. The input rows under the footprint are stacked, so
// that each x has one *column* of keys, padded to a multiple of eight. A *plane* is a string of
// bits in local memory, which holds the same bit of every key, column after column. An output's
// neighbours are then one stretch of each plane.
//
// An output keeps a mask of its *candidates*, which begins as the footprint. It counts those that
// have a 0 in the next plane. If the wanted rank is among them, they stay, and otherwise the rest
// do. A large mask is spread over a *team* of work-items, which add their counts together. If not
// all planes fit in local memory at once, they are made in several rounds.
//
// WORDS     the most words of candidates that a work-item holds for one output
// OUTPUTS   how many outputs a work-item makes: 1, unless GROUP is
// ROOM      how many words of local memory the planes may fill
// LAYOUT    if defined, the argument `layout`, compiled in

#include "rank/select.cl"

typedef struct {
    int width;  // of the footprint
    int bytes;  // of a column in a plane
    int team;   // how many work-items share an output
    int words;  // of candidates, for each of them
    int planes; // in a round: a power of two, up to 16
    int pitch;  // the words from one plane to the next
} Layout;

// Registers cannot be indexed, so a GPU needs this loop unrolled.
#if GROUP > 1
#define FOR_WORDS(w) UNROLL for (int w = 0; w < WORDS; ++w) if (w < layout.words)
#define FOR_OUTPUTS(o) for (int o = 0; o < 1; ++o)
#else
#define FOR_WORDS(w) for (int w = 0; w < layout.words; ++w)
#define FOR_OUTPUTS(o) for (int o = 0; o < block.size.x; ++o)
#endif

// Floats have one more bit above the others, which says whether a key is NaN.
#if PIXEL_IS_FLOAT
#define bits_from(key, lowest) ((lowest) == PIXEL_BITS ? (key) > INFINITE_KEY : (key) >> (lowest))
#else
#define bits_from(key, lowest) ((key) >> (lowest))
#endif

// Bit j of byte i changes places with bit i of byte j, by swapping blocks of 1, 2 and 4.
INLINE ulong transpose_bits(ulong bits) {
    const ulong swapped[] = {0x00aa00aa00aa00aaUL, 0x0000cccc0000ccccUL, 0x00000000f0f0f0f0UL};
    UNROLL for (int i = 0; i < 3; ++i) {
        const ulong differ = (bits ^ bits >> (7 << i)) & swapped[i];
        bits ^= differ | differ << (7 << i);
    }
    return bits;
}

// Writes one byte of each of `count` planes, from the low bits of eight keys.
INLINE void store_byte(const uint* keys, int count, local uchar* planes, int pitch) {
    UNROLL for (int lowest = 0; lowest < 16; lowest += 8) {
        if (lowest < count) {
            uint halves[2] = {0, 0};
            UNROLL for (int i = 0; i < 8; ++i) {
                halves[i / 4] |= (keys[i] >> lowest & 0xff) << i % 4 * 8;
            }
            const ulong bytes = transpose_bits(upsample(halves[1], halves[0]));
            UNROLL for (int i = 0; i < 8; ++i) {
                if (lowest + i < count) {
                    planes[(lowest + i) * 4 * pitch] = (uchar)(bytes >> 8 * i);
                }
            }
        }
    }
}

// The sum of `count` over a team. Three sums take turns, so that one barrier is enough.
INLINE int add_up(int count, local int* sums, int turn, int member) {
    atomic_add(sums + turn % 3, count);
    synchronize();
    if (member == 0) {
        sums[(turn + 2) % 3] = 0;
    }
    return sums[turn % 3];
}

// `rows` holds the offsets along y and z of a column's keys. `footprint` is laid out as a plane is,
// after one word of zeros.
KERNEL planes(SELECT_PARAMETERS, int8 given, global const int2* rows,
              global const uint* footprint) {
#ifdef LAYOUT
    const Layout layout = {LAYOUT};
#else
    const Layout layout = {given.s0, given.s1, given.s2, given.s3, given.s4, given.s5};
#endif
    local uint planes[ROOM];
    local int sums[(GROUP + 1) / 2][3];
    const int length = GROUP * OUTPUTS / layout.team;
    const Block block = this_block(first_group, output_tile, (int3)(length, 1, 1));
    const Window from = window_of(input_tile, block.volume);
    const Window to = window_of(output_tile, block.volume);
    const int3 corner = block.origin + first.xyz;
    input += from.start;
    output += to.start + offset_of(to, block.origin);
    const bool is_inside =
        holds(along_y(from), corner.y, size.y) && holds(along_z(from), corner.z, size.z);
    const Offset first_row = is_inside ? offset_of(from, (int3)(from.origin.x, corner.yz)) : 0;
    const int columns = (GROUP > 1 ? length : block.size.x) + layout.width - 1;
    const int x = (uint)this_item() % length;
    const int member = (uint)this_item() / length;

    uint candidates[OUTPUTS][WORDS];
    int rank[OUTPUTS];
    WORD key[OUTPUTS];
    FOR_OUTPUTS(o) {
        // The footprint is shifted to the byte where this output's first column begins.
        const int shift = (x + o) * layout.bytes % 4 * 8;
        global const uint* own = footprint + member * layout.words;
        FOR_WORDS(w) {
            candidates[o][w] = (uint)(upsample(own[w + 1], own[w]) << shift >> 32);
        }
        rank[o] = ranks[0];
        key[o] = 0;
    }
    if (layout.team > 1 && member == 0) {
        sums[x][0] = sums[x][1] = 0;
    }

    int turn = 0;
    UNROLL_BY(1) for (int top = PIXEL_BITS + PIXEL_IS_FLOAT; top > 0;) {
        const int count = top > PIXEL_BITS ? 1 : layout.planes;
        const int lowest = top - count;
        synchronize();
        UNROLL_BY(1) for (uint task = this_item(); task < layout.bytes * columns; task += GROUP) {
            const int column = task % columns;
            const int byte = task / columns;
            const Columns at = columns_from(from, corner.x + column, border);
            Offset offsets[8];
            if (is_inside) {
                UNROLL for (int i = 0; i < 8; ++i) {
                    const int2 row = rows[8 * byte + i];
                    offsets[i] = first_row + row.x * from.row_stride + row.y * from.plane_stride;
                }
            } else {
                UNROLL for (int i = 0; i < 8; ++i) {
                    const int2 row = corner.yz + rows[8 * byte + i];
                    offsets[i] = locate_row(from, row.x, row.y, border);
                }
            }
            uint keys[8];
            UNROLL for (int i = 0; i < 8; ++i) {
                const WORD whole = key_of(read_columns(input, &at, offsets[i], fill));
                keys[i] = (uint)bits_from(whole, lowest);
            }
            store_byte(keys, count, (local uchar*)planes + column * layout.bytes + byte,
                       layout.pitch);
        }
        synchronize();

        for (; top > lowest; --top, ++turn) {
            FOR_OUTPUTS(o) {
                local const uint* plane = planes + (top - 1 - lowest) * layout.pitch +
                                          (x + o) * layout.bytes / 4 + member * layout.words;
                const bool of_nan = top > PIXEL_BITS;
                int found = 0;
                FOR_WORDS(w) {
                    found += popcount(candidates[o][w] & (of_nan ? plane[w] : ~plane[w]));
                }
                found = GROUP > 1 && layout.team > 1 ? add_up(found, sums[x], turn, member) : found;
                if (of_nan) {
                    rank[o] = ranks[found];
                    continue;
                }
                const bool is_one = rank[o] >= found;
                rank[o] -= is_one ? found : 0;
                key[o] = key[o] << 1 | is_one;
                FOR_WORDS(w) {
                    candidates[o][w] &= plane[w] ^ (is_one - 1U);
                }
            }
        }
    }
    FOR_OUTPUTS(o) {
        if (member == 0 && x < block.size.x) {
            output[x + o] = ended(pixel_of(key[o]), ending);
        }
    }
}
