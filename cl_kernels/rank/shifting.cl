// Selects a percentile of any footprint on a processor, one bit at a time as planes.cl does, but
// for a vector of outputs at once. A pixel costs about 8 instructions, shared by the vector, for
// each bit of its type and each word under the footprint, whatever the image shows.
//
// A work-item steps down a block. At each x, the input rows under the footprint form a *column* of
// keys, slice after slice. For each bit of the keys there is a *plane*, which holds that bit of a
// column in a few words. A step down shifts those words by one, and writes each slice's new row.
//
// ROOM   how many words the planes and the candidates may fill

#include "rank/select.cl"

typedef VECTOR(uint) Bits;
typedef VECTOR(int) Counts;

// Floats have one more plane above the others, which says whether a key is NaN.
#define PLANES (PIXEL_BITS + PIXEL_IS_FLOAT)
#define store_bits(bits, pointer) store_lanes(local, uint, bits, pointer)

// PoCL's popcount takes a vector apart. In this form, the compiler finds the vector instruction.
INLINE Counts count_bits(Bits bits) {
    bits -= bits >> 1 & 0x55555555U;
    bits = (bits & 0x33333333U) + (bits >> 2 & 0x33333333U);
    return VECTOR(as_int)(((bits + (bits >> 4)) & 0x0f0f0f0fU) * 0x01010101U >> 24);
}

INLINE Bits bit_of(Keys keys, int plane) {
#if PIXEL_IS_FLOAT
    if (plane == PIXEL_BITS) {
        return VECTOR(convert_uint)(keys > INFINITE_KEY) & 1;
    }
#endif
    return VECTOR(convert_uint)(keys >> plane) & 1;
}

// Each word of a column lies `pitch` after the one before, and a plane has `words` of them.
INLINE void shift_columns(local uint* columns, int words, int pitch) {
    for (int i = 0; i < PLANES * words; ++i, columns += pitch) {
        store_bits(load_lanes(columns) >> 1 | load_lanes(columns + pitch) << 31, columns);
    }
}

INLINE void write_row(local uint* columns, int words, int pitch, int row, Keys keys) {
    columns += row / 32 * pitch;
    for (int plane = 0; plane < PLANES; ++plane, columns += words * pitch) {
        const Bits others = load_lanes(columns) & ~(1U << row % 32);
        store_bits(others | bit_of(keys, plane) << row % 32, columns);
    }
}

// `places` holds the offset in a plane of each of the footprint's `count` words, and then its bits.
INLINE Keys select_keys(local const uint* planes, int size, local uint* candidates,
                        global const uint2* places, int count, global const int* ranks) {
    local const uint* plane = planes + (PIXEL_BITS - 1) * size;
    Counts zeros = 0;
    Counts nans = 0;
    for (int i = 0; i < count; ++i) {
        const uint2 place = places[i];
        store_bits((Bits)place.y, candidates + i * LANES);
        zeros += count_bits(~load_lanes(plane + place.x) & place.y);
        if (PIXEL_IS_FLOAT) {
            nans += count_bits(load_lanes(plane + size + place.x) & place.y);
        }
    }
    int wanted[LANES];
    store_lanes(private, int, nans, wanted);
    for (int lane = 0; lane < LANES; ++lane) {
        wanted[lane] = ranks[wanted[lane]];
    }

    Counts rank = load_lanes(wanted);
    Keys keys = 0;
    for (;; plane -= size) {
        const Counts is_zero = rank < zeros;
        rank -= zeros & ~is_zero;
        keys = keys << 1 | VECTOR(JOIN(convert_, WORD))(is_zero + 1);
        if (plane == planes) {
            return keys;
        }
        zeros = 0;
        for (int i = 0; i < count; ++i) {
            local const uint* word = plane + places[i].x;
            const Bits left =
                load_lanes(candidates + i * LANES) & (load_lanes(word) ^ VECTOR(as_uint)(is_zero));
            store_bits(left, candidates + i * LANES);
            zeros += count_bits(left & ~load_lanes(word - size));
        }
    }
}

KERNEL shifting(SELECT_PARAMETERS, int4 block_size, int words, int pitch,
                global const uint2* places, int count) {
    local uint planes[ROOM] __attribute__((aligned(64)));
    const Block block = this_block(first_group, output_tile, block_size.xyz);
    const Window from = window_of(input_tile, block.volume);
    const Window to = window_of(output_tile, block.volume);
    const int3 corner = block.origin + first.xyz;
    input += from.start;
    output += to.start + offset_of(to, block.origin);
    // The last word of all is shifted in from one that belongs to no plane.
    const int filled = (PLANES * words + 1) * pitch;
    for (int i = 0; i < filled; ++i) {
        planes[i] = 0;
    }

    for (int y = 1 - size.y; y < block.size.y; ++y) {
        for (int x = 0; x < block.size.x + size.x - 1; x += LANES) {
            const Columns columns = columns_from(from, corner.x + x, border);
            shift_columns(planes + x, words, pitch);
            for (int z = 0; z < size.z; ++z) {
                const Offset row =
                    locate_row(from, corner.y + y + size.y - 1, corner.z + z, border);
                write_row(planes + x, words, pitch, (z + 1) * size.y - 1,
                          key_of(read_columns(input, &columns, row, fill)));
            }
        }
        for (int x = 0; y >= 0 && x < block.size.x; x += LANES) {
            const Keys keys =
                select_keys(planes + x, words * pitch, planes + filled, places, count, ranks);
            write_lanes(pixel_of(keys), output + y * to.row_stride + x, block.size.x - x, ending);
        }
    }
}
