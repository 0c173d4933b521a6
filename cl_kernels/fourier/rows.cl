// Fourier transforms along x: from blocks of an image to their spectra, and back.
//
// A row of 2n real pixels is transformed as n complex numbers, and then *untangled* into the n + 1
// numbers of its half spectrum. They stay in the order in which lines.cl leaves them, with the
// highest frequency last. Zeros fill a row of a spectrum up to its width.
//
// A group takes a few rows of one block. A launch has the groups of a block along x, and the blocks
// along z. With LANES, each lane transforms a row of its own, so patches of 16 rows by 16 numbers
// are turned over on their way in and out. It costs one load and one store for each pixel.
//
// INPUT       the type of the pixels that `forward` reads
// MOST_ROWS   how many rows a group may take

#include "common/border.cl"
#include "fourier/lines.cl"

// A work-item moves a patch of this many rows, and LANES numbers of each.
#define DEPTH (LANES > 1 ? LANES : GROUP > 1 ? 4 : 1)

// Packed by fourier::Batch.
typedef struct {
    int3 size;   // of a block, in pixels
    int3 step;   // from one block to the next
    int3 count;  // of the blocks in a volume
    int3 origin; // of the first block of a volume
    int first;   // the number of the launch's first block
    int width;   // of a row of a spectrum, in numbers
} Blocks;

INLINE Blocks blocks_of(int16 packed) {
    const Blocks blocks = {packed.s012, packed.s345, packed.s678,
                           packed.s9ab, packed.sc,   packed.sd / LANES};
    return blocks;
}

// The place of a block's corner, and in `w` its volume.
INLINE int4 corner_of(Blocks blocks, int block) {
    const int number = blocks.first + block;
    const int row = number / blocks.count.x;
    const int plane = row / blocks.count.y;
    const int3 index = (int3)(number, row, plane) % blocks.count;
    return (int4)(blocks.origin + index * blocks.step, plane / blocks.count.z);
}

typedef struct {
    int row;    // its first, among those of the group
    int number; // its first, within a row
} Patch;

INLINE int count_rows(Lines lines) {
    return LANES << lines.shift;
}

INLINE int count_patches(Lines lines, int across) {
    return divide_up(count_rows(lines), DEPTH) * across;
}

INLINE Patch patch_at(int index, int across) {
    const int down = quotient(index, 1.0f / (float)across);
    const Patch patch = {down * DEPTH, (index - down * across) * LANES};
    return patch;
}

// Exchanges rows and lanes. Four rounds of taking evens and odds apart do that for 16 by 16.
INLINE void turn_over(Complex* values) {
#if LANES > 1
    UNROLL for (int round = 0; round < 4; ++round) {
        Complex before[LANES];
        UNROLL for (int i = 0; i < LANES; ++i) {
            before[i] = values[i];
        }
        UNROLL for (int i = 0; i < LANES / 2; ++i) {
            const Complex a = before[2 * i];
            const Complex b = before[2 * i + 1];
            values[i] = complex_of((Floats)(a.x.even, b.x.even), (Floats)(a.y.even, b.y.even));
            values[i + LANES / 2] =
                complex_of((Floats)(a.x.odd, b.x.odd), (Floats)(a.y.odd, b.y.odd));
        }
    }
#endif
}

#define FOR_ROWS(i) UNROLL for (int i = 0; i < DEPTH; ++i) if (patch.row + i < count_rows(lines))

INLINE int place_of(Patch patch, int i, Lines lines) {
    return LANES > 1 ? patch.number + i : patch.number * lines.pitch + patch.row + i;
}

INLINE void put(Complex* values, local Complex* numbers, Lines lines, Patch patch) {
    turn_over(values);
    FOR_ROWS(i) {
        numbers[place_of(patch, i, lines)] = values[i];
    }
}

INLINE void take(Complex* values, local const Complex* numbers, Lines lines, Patch patch) {
    FOR_ROWS(i) {
        values[i] = numbers[place_of(patch, i, lines)];
    }
    turn_over(values);
}

// Frequencies k and n - k depend on each other alone, both ways. `places` says where each lies.
// Either way the results are doubled.
INLINE void untangle(local Complex* numbers, Lines lines, global const float2* roots,
                     global const int* places, bool inverse) {
    for (int i = this_item(); i < (lines.length / 2 + 1) << lines.shift; i += GROUP) {
        const int k = i >> lines.shift;
        local Complex* line = numbers + (i & ((1 << lines.shift) - 1));
        const int low = places[k] * lines.pitch;
        const int high = places[lines.length - k] * lines.pitch;
        const Complex a = line[low];
        const Complex mirrored = line[k == 0 && !inverse ? low : high];
        const Complex b = conjugate(mirrored);
        const Complex sum = plus(a, b);
        const Complex difference = minus(a, b);
        const float2 root = (float2)(roots[k].y, inverse ? roots[k].x : -roots[k].x);
        const Complex turned = times(difference, root);
        line[low] = plus(sum, turned);
        line[high] = complex_of(sum.x - turned.x, turned.y - sum.y);
    }
}

INLINE float pixel_or(global const INPUT* input, Offset offset, float fill) {
    return offset == FILL ? fill : convert_float(input[offset]);
}

// The pixels of a patch from `x` on, two to a number. `rows` are the offsets of its rows.
INLINE void read_patch(Complex* values, global const INPUT* input, local const Offset* rows,
                       Extent extent, int x, int border, float fill, Lines lines, Patch patch) {
#if LANES > 1
    if (holds(extent, x, 2 * LANES)) {
        FOR_ROWS(i) {
            global const INPUT* row = input + rows[i] + (x - extent.origin);
            const Floats low = rows[i] == FILL ? fill : convert_float16(vload16(0, row));
            const Floats high = rows[i] == FILL ? fill : convert_float16(vload16(1, row));
            values[i] = complex_of((Floats)(low.even, high.even), (Floats)(low.odd, high.odd));
        }
        return;
    }
#endif
    float pixels[DEPTH][2][LANES];
    UNROLL_BY(2) for (int j = 0; j < 2 * LANES; ++j) {
        const Offset column = locate(extent, x + j, border);
        FOR_ROWS(i) {
            pixels[i][j % 2][j / 2] = pixel_or(input, combine(rows[i], column), fill);
        }
    }
    FOR_ROWS(i) {
        values[i] = complex_of(load_lanes(pixels[i][0]), load_lanes(pixels[i][1]));
    }
}

// `start` is the offset of the first spectrum.
KERNEL forward(int4 first_group, global const INPUT* input, Tile input_tile,
               global Complex* spectra, long start, int16 packed_blocks, long4 packed_lines,
               global const float2* roots, global const int* places, int border, float fill) {
    local Complex numbers[CAPACITY];
    local Offset rows[MOST_ROWS];
    const int3 group = this_group(first_group);
    const Lines lines = lines_of(packed_lines);
    const Blocks blocks = blocks_of(packed_blocks);
    const int4 corner = corner_of(blocks, group.z);
    const Window from = window_of(input_tile, corner.w);
    const int first_row = group.x * count_rows(lines);
    const int rows_left = blocks.size.z * blocks.size.y - first_row;

    for (int i = this_item(); i < count_rows(lines); i += GROUP) {
        const int row = first_row + min(i, rows_left - 1);
        rows[i] = combine(locate(along_z(from), corner.z + row / blocks.size.y, border),
                          locate(along_y(from), corner.y + row % blocks.size.y, border));
    }
    synchronize();
    const int across = divide_up(lines.length, LANES);
    for (int index = this_item(); index < count_patches(lines, across); index += GROUP) {
        const Patch patch = patch_at(index, across);
        Complex values[DEPTH];
        read_patch(values, input + from.start, rows + patch.row, along_x(from),
                   corner.x + 2 * patch.number, border, fill, lines, patch);
        put(values, numbers, lines, patch);
    }

    transform(numbers, lines, roots, 2, false);
    untangle(numbers, lines, roots, places, false);
    const int used = (lines.length + 1) * lines.pitch;
    for (int place = used + this_item(); place < blocks.width * LANES * lines.pitch;
         place += GROUP) {
        numbers[place] = complex_of(0, 0);
    }
    synchronize();

    spectra += start + ((long)group.z * blocks.size.z * blocks.size.y + first_row) * blocks.width;
    for (int index = this_item(); index < count_patches(lines, blocks.width); index += GROUP) {
        const Patch patch = patch_at(index, blocks.width);
        Complex values[DEPTH];
        take(values, numbers, lines, patch);
        FOR_ROWS(i) {
            if (patch.row + i < rows_left) {
                spectra[(patch.row + i) * blocks.width + patch.number / LANES] = values[i];
            }
        }
    }
}

// Writes those pixels of one row of a patch whose places are from `first` up to `end`.
INLINE void write_pairs(Complex pairs, global float* row, int first, int end) {

#if LANES > 1
    Floats low = 0;
    Floats high = 0;
    low.even = pairs.x.lo;
    low.odd = pairs.y.lo;
    high.even = pairs.x.hi;
    high.odd = pairs.y.hi;
    if (first <= 0 && end >= 2 * LANES) {
        store_lanes(global, float, low, row);
        store_lanes(global, float, high, row + LANES);
        return;
    }
    float pixels[2 * LANES];
    store_lanes(private, float, low, pixels);
    store_lanes(private, float, high, pixels + LANES);
    for (int j = max(first, 0); j < min(end, 2 * LANES); ++j) {
        row[j] = pixels[j];
    }
#else
    if (first <= 0 && end > 0) {
        row[0] = pairs.x;
    }
    if (first <= 1 && end > 1) {
        row[1] = pairs.y;
    }
#endif
}

// Only the first `step` pixels of a block along each axis are results. A NaN or an infinity spoils
// all of a block, and whether one did is noted after the spectra, at `spoilt` plus its number.
KERNEL inverse(int4 first_group, global Complex* spectra, long spoilt, global float* output,
               Tile output_tile, int16 packed_blocks, long4 packed_lines,
               global const float2* roots, global const int* places) {
    local Complex numbers[CAPACITY];
    local Offset rows[MOST_ROWS];
    local int sources[MOST_ROWS];
    const int3 group = this_group(first_group);
    const Lines lines = lines_of(packed_lines);
    const Blocks blocks = blocks_of(packed_blocks);
    const int4 corner = corner_of(blocks, group.z);
    const Window to = window_of(output_tile, corner.w);
    const int3 shift = corner.xyz - to.origin;

    for (int i = this_item(); i < count_rows(lines); i += GROUP) {
        const int row = group.x * count_rows(lines) + i;
        const int z = row / blocks.step.y;
        const int y = row % blocks.step.y;
        const bool is_wanted = z < blocks.step.z && (uint)(shift.z + z) < (uint)to.size.z &&
                               (uint)(shift.y + y) < (uint)to.size.y;
        rows[i] =
            is_wanted ? (shift.z + z) * to.plane_stride + (shift.y + y) * to.row_stride : FILL;
        sources[i] = (min(z, blocks.step.z - 1) * blocks.size.y + y) * blocks.width;
    }
    synchronize();
    global const Complex* spectrum =
        spectra + (long)group.z * blocks.size.z * blocks.size.y * blocks.width;
    const int filled = lines.length / LANES + 1;
    for (int index = this_item(); index < count_patches(lines, filled); index += GROUP) {
        const Patch patch = patch_at(index, filled);
        Complex values[DEPTH];
        FOR_ROWS(i) {
            values[i] = spectrum[sources[patch.row + i] + patch.number / LANES];
        }
        put(values, numbers, lines, patch);
    }
    synchronize();

    untangle(numbers, lines, roots, places, true);
    transform(numbers, lines, roots, 2, true);
    if (this_item() == 0 && group.x == 0) {
        ((global int*)spectra)[spoilt + blocks.first + group.z] = !isfinite(*(local float*)numbers);
    }

    const int end = min(blocks.step.x, to.size.x - shift.x);
    const int across = divide_up(end, 2 * LANES);
    for (int index = this_item(); index < count_patches(lines, across); index += GROUP) {
        const Patch patch = patch_at(index, across);
        const int x = 2 * patch.number;
        Complex values[DEPTH];
        take(values, numbers, lines, patch);
        FOR_ROWS(i) {
            if (rows[patch.row + i] != FILL) {
                write_pairs(values[i], output + to.start + rows[patch.row + i] + shift.x + x,
                            -shift.x - x, end - x);
            }
        }
    }
}
