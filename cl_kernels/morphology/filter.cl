// Declares the parameters that all the minimum and maximum kernels share, and the functions through
// which they read the input and write the result.
//
// MAY_FILL   whether the border is a constant one
// RESULTS    defined by each kernel, as explained below

#include "common/border.cl"
#include "morphology/words.cl"

#define MADE PIXEL
#include "common/ending.cl"

// The last pass of a top-hat or gradient also subtracts, which saves a pass over memory.
enum { NO_DIFFERENCE, OTHER_MINUS_RESULT, RESULT_MINUS_OTHER };

// `rule` is the border, whether it is a maximum, the difference, and whether the output already
// holds the result for another part of the footprint.
#define FILTER_PARAMETERS                                                                          \
    int4 first_group, global const PIXEL *input, Tile input_tile, global const PIXEL *other,       \
        Tile other_tile, global STORED *output, Tile output_tile, int4 rule, PIXEL fill,           \
        ulong8 ending

// One block of the output. The pointers to `other` and `output` are at the block's origin.
typedef struct {
    Block block;
    global const PIXEL* input;
    Window from;
    global const PIXEL* other;
    Window with;
    global STORED* output;
    Window to;
    int border;
    WORD flip;
    int difference;
    int resume;
    PIXEL fill;
    ulong8 ending;
} Filter;

INLINE Filter make_filter(FILTER_PARAMETERS, int3 block_size) {
    Filter filter;
    filter.block = this_block(first_group, output_tile, block_size);
    filter.from = window_of(input_tile, filter.block.volume);
    filter.with = window_of(other_tile, filter.block.volume);
    filter.to = window_of(output_tile, filter.block.volume);
    filter.input = input + filter.from.start;
    filter.other = other + filter.with.start + offset_of(filter.with, filter.block.origin);
    filter.output = output + filter.to.start + offset_of(filter.to, filter.block.origin);
    filter.border = rule.s0;
    filter.flip = flip_for(rule.s1);
    filter.difference = rule.s2;
    filter.resume = rule.s3;
    filter.fill = fill;
    filter.ending = ending;
    return filter;
}

#define this_filter(block_size)                                                                    \
    make_filter(first_group, input, input_tile, other, other_tile, output, output_tile, rule,      \
                fill, ending, block_size)

// The pixel at the sum of two offsets, either of which may be FILL.
INLINE PIXEL fetch(const Filter* filter, Offset a, Offset b) {
    return MAY_FILL && (a | b) < 0 ? filter->fill : (filter->input + a)[b];
}

// The offset of a row of the input, or FILL.
INLINE Offset locate_row(const Filter* filter, int z, int y) {
    return combine(locate(along_z(filter->from), z, filter->border),
                   locate(along_y(filter->from), y, filter->border));
}

// The keys of LANES pixels of a row, from column x on.
INLINE Keys read_keys(const Filter* filter, Offset row, int x) {
    const Extent columns = along_x(filter->from);
    if (row != FILL && holds(columns, x, LANES)) {
        return to_keys(load_lanes(filter->input + row + (x - columns.origin)), filter->flip);
    }
    PIXEL pixels[LANES];
    for (int lane = 0; lane < LANES; ++lane) {
        pixels[lane] = fetch(filter, row, locate(columns, x + lane, filter->border));
    }
    return to_keys(load_lanes(pixels), filter->flip);
}

// Below, `at` is a place within the block. Lanes beyond its right edge are neither read nor
// written.

INLINE Pixels read_block(const Filter* filter, global const PIXEL* block, Window window, int3 at) {
    block += at.z * window.plane_stride + at.y * window.row_stride + at.x;
    const int count = filter->block.size.x - at.x;
    if (LANES == 1 || count >= LANES) {
        return load_lanes(block);
    }
    PIXEL pixels[LANES];
    for (int lane = 0; lane < LANES; ++lane) {
        pixels[lane] = block[min(lane, count - 1)];
    }
    return load_lanes(pixels);
}

INLINE void write_pixels(const Filter* filter, int3 at, Pixels values) {
    const Offset offset = at.z * filter->to.plane_stride + at.y * filter->to.row_stride + at.x;
    write_lanes(values, filter->output + offset, filter->block.size.x - at.x, filter->ending);
}

// The keys of what the output holds so far. A kernel that asks for those has no ending.
INLINE Keys read_output(const Filter* filter, int3 at) {
    global const PIXEL* output = (global const PIXEL*)filter->output;
    return to_keys(read_block(filter, output, filter->to, at), filter->flip);
}

// A work-item finishes RESULTS vectors at a time, each `step` further on, of which the first
// `valid` lie in the block. A branch then serves them all, and their loads are under way together.
#define FOR_RESULTS(i) UNROLL for (int i = 0; i < RESULTS; ++i)

// What write_results() subtracts. Kernels ask for it early, so that they need not wait for it.
INLINE void read_others(const Filter* filter, int3 at, int3 step, int valid, Pixels* others) {
    FOR_RESULTS(i) {
        others[i] = 0;
    }
    if (filter->difference != NO_DIFFERENCE) {
        FOR_RESULTS(i) {
            if (i < valid) {
                others[i] = read_block(filter, filter->other, filter->with, at + i * step);
            }
        }
    }
}

// `pixels` holds what read_others() gave, and gets the results.
INLINE void take_differences(const Filter* filter, const Keys* keys, Pixels* pixels) {
    if (filter->difference == OTHER_MINUS_RESULT) {
        FOR_RESULTS(i) {
            pixels[i] = subtract(pixels[i], to_pixels(keys[i], filter->flip));
        }
    } else if (filter->difference == RESULT_MINUS_OTHER) {
        FOR_RESULTS(i) {
            pixels[i] = subtract(to_pixels(keys[i], filter->flip), pixels[i]);
        }
    } else {
        FOR_RESULTS(i) {
            pixels[i] = to_pixels(keys[i], filter->flip);
        }
    }
}

INLINE void write_results(const Filter* filter, int3 at, int3 step, int valid, const Keys* keys,
                          Pixels* pixels) {
    take_differences(filter, keys, pixels);
    FOR_RESULTS(i) {
        if (i < valid) {
            write_pixels(filter, at + i * step, pixels[i]);
        }
    }
}

INLINE void finish(const Filter* filter, int3 at, int3 step, int valid, const Keys* keys) {
    Pixels others[RESULTS];
    read_others(filter, at, step, valid, others);
    write_results(filter, at, step, valid, keys, others);
}
