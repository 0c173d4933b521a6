// Computes a formula for each pixel. It reads every input once, and writes the output once.
//
// The host first merges any axes that follow each other in memory, so a dense tile becomes one long
// row. A group takes a block of GROUP * PIXELS pixels. That is a piece of one row, or else several
// short rows. Those are padded to a power of two, so that finding a pixel needs no division.
//
// INPUTS(X)          calls X(name, type, step) for each input; step is 0 if one pixel serves a
//                    whole row
// FORMULA            statements that compute `result` from each input's NAME_pixel and from
//                    `numbers`
// OUTPUT             the type of that result
// PIXELS             how many pixels one work-item computes
// NUMBERS_IN_TABLE   whether the numbers come in a buffer, because there are too many to pass by
//                    value

#include "expression/operators.cl"

#define MADE OUTPUT
#include "common/ending.cl"

#if NUMBERS_IN_TABLE
typedef global const ulong* Numbers;
#else
typedef ulong8 Numbers;
#endif

// The strides come together, since padding between them would count against the arguments' limit.
#define STRIDES(name, type, step) , long4 name##_strides
#define POINTER(name, type, step) , global const type *restrict name, long name##_start

// The offset of a block, from its column and its index along the other four axes.
static inline long block_offset(long column, long4 index, long4 strides) {
    const long4 offsets = index * strides;
    return column + offsets.s0 + offsets.s1 + offsets.s2 + offsets.s3;
}

KERNEL evaluate(int4 first_group, int width_bits, long4 size, Numbers numbers, ulong8 ending,
                long4 output_strides INPUTS(STRIDES), global STORED* restrict output,
                long output_start INPUTS(POINTER)) {
    const int3 group = this_group(first_group);
    const int width = 1 << width_bits;
    const int height = GROUP * PIXELS >> width_bits;
    const long first_column = (long)group.x * width;
    long4 index = (long4)((long)group.y * height, 0, 0, 0);
    if (group.z > 0) {
        const uint rest = (uint)group.z / (uint)size.s2;
        index.s1 = (uint)group.z - rest * (uint)size.s2;
        index.s2 = rest % (uint)size.s3;
        index.s3 = rest / (uint)size.s3;
    }
    const int columns = (int)min((long)width, size.s0 - first_column);
    const int rows = (int)min((long)height, size.s1 - index.s0);

#define SEEK(name, type, step)                                                                     \
    name += name##_start + block_offset(first_column * step, index, name##_strides);
    INPUTS(SEEK)
    SEEK(output, STORED, 1)

#define AT(name, step) name[row * name##_strides.s0 + column * step]

#define LOAD(name, type, step) const type name##_pixel = AT(name, step);

#if GROUP == 1
    // Plain loops, which a CPU's compiler turns into vectors.
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            INPUTS(LOAD)
            FORMULA
            AT(output, 1) = ended(result, ending);
        }
    }
#else
    if (columns == GROUP * PIXELS) {
        // In a whole block of one row the pixels lie at fixed distances and need no checks. Every
        // load is issued before the first result is needed, which hides the memory's latency.
#define LOAD_ALL(name, type, step)                                                                 \
    type name##_pixels[PIXELS];                                                                    \
    UNROLL for (int i = 0; i < PIXELS; ++i) {                                                      \
        name##_pixels[i] = (name + this_item() * step)[i * GROUP * step];                          \
    }
#define TAKE(name, type, step) const type name##_pixel = name##_pixels[i];
        INPUTS(LOAD_ALL)
        UNROLL for (int i = 0; i < PIXELS; ++i) {
            INPUTS(TAKE)
            FORMULA
            output[(long)this_item() + i * GROUP] = ended(result, ending);
        }
        return;
    }
    // Unrolled, this would cost the path above half of its work-items in registers.
    UNROLL_BY(1) for (int i = this_item(); i < GROUP * PIXELS; i += GROUP) {
        const int row = i >> width_bits;
        const int column = i & (width - 1);
        if (row < rows && column < columns) {
            INPUTS(LOAD)
            FORMULA
            AT(output, 1) = ended(result, ending);
        }
    }
#endif
}
