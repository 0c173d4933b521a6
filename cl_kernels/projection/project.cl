// Reduces each line of pixels to one value. A pixel costs one load. It then costs a comparison for
// a minimum or maximum, a compensated addition for a sum, or a dozen operations for a standard
// deviation.
//
// A long line may be reduced in parts. What is known after a part is called a *state*, and
// reference/project.hpp explains the words that it consists of.
//
// WORDS         how many words a state has: 1 for an extremum, 2 for a sum, 3 for a standard
//               deviation
// MAXIMUM       whether the extremum is the maximum
// COLUMNS       how many neighbouring lines one work-item reduces; undefined for lines along x
// FROM_STATES   whether the lines hold states instead of pixels
// RESUMES       whether there is a state to start from
// TO_STATE      whether the output is a state instead of a pixel

#include "common/real.cl"
#include "common/tile.cl"

#if WORDS == 1

typedef INPUT Word;
typedef INPUT Total;

INLINE Total merge(Total a, Total b) {
#if INPUT_IS_FLOAT
    if (isnan(a)) {
        return b;
    }
#endif
    return (MAXIMUM ? b > a : b < a) ? b : a;
}
#define total_of(pixel) (pixel)
#define load_total(state, step) (*(state))
#define word_of(total, number) (total)
#define finish(total, divisor) ((OUTPUT)(total))
#define nothing(first_pixel) (first_pixel)

#elif WORDS == 2

// Knuth's two-sum.
typedef Real Word;
typedef JOIN(REAL, 2) Total;

INLINE Total merge(Total a, Total b) {
    const Real sum = a.x + b.x;
    const Real from_b = sum - a.x;
    return (Total)(sum, a.y + b.y + ((a.x - (sum - from_b)) + (b.x - from_b)));
}
INLINE OUTPUT finish(Total total, int divisor) {
    return to_output((isfinite(total.x) ? total.x + total.y : total.x) / divisor);
}
#define total_of(pixel) (Total)((Real)(pixel), (Real)0)
#define load_total(state, step) (Total)((state)[0], (state)[step])
#define word_of(total, number) ((number) == 0 ? (total).x : (total).y)
#define nothing(first_pixel) (Total)((Real)0)

#else

// Chan's rule for joining two samples, which subtracts no large numbers.
typedef Real Word;
typedef struct {
    Real mean;
    Real squares;
    Real count;
} Total;

INLINE Total total_from(Real mean, Real squares, Real count) {
    const Total total = {mean, squares, count};
    return total;
}
INLINE Total merge(Total a, Total b) {
    const Real count = a.count + b.count;
    const Real gap = b.mean - a.mean;
    const Real shift = gap * (b.count / max(count, (Real)1));
    return total_from(a.count == 0 ? b.mean : a.mean + shift,
                      a.squares + b.squares + shift * (gap * a.count), count);
}
#define total_of(pixel) total_from(pixel, 0 * (Real)(pixel), 1)
#define load_total(state, step) total_from((state)[0], (state)[step], (state)[2 * (step)])
#define word_of(total, number)                                                                     \
    ((number) == 0 ? (total).mean : (number) == 1 ? (total).squares : (total).count)
#define finish(total, divisor) to_output(sqrt((total).squares / (total).count))
#define nothing(first_pixel) total_from(0, 0, 0)

#endif

// The tiles come with length 1 along the lines. `steps` are their strides along those: the input's,
// the earlier state's and the output's. `line` is the input's length, the divisor, and the first
// and the end of the words that the output holds.
#define PARAMETERS                                                                                 \
    int4 first_group, global const INPUT *input, Tile input_tile, global const Word *earlier,      \
        Tile earlier_tile, global OUTPUT *output, Tile output_tile, long4 steps, int4 line

INLINE long start_of(Tile tile, Block block) {
    const Window window = window_of(tile, block.volume);
    return window.start + offset_of(window, block.origin);
}

#ifdef COLUMNS

#if FROM_STATES
#define total_at(place) load_total(place, steps.s0)
#define STRIDE WORDS
#else
#define total_at(place) total_of(*(place))
#define STRIDE 1
#endif

// Work-items walk down neighbouring lines.
KERNEL project(PARAMETERS) {
    const Block block = this_block(first_group, output_tile, (int3)(GROUP * COLUMNS, 1, 1));
    const int x = this_item() * COLUMNS;
    const int count = min(COLUMNS, block.size.x - x);
    if (count <= 0) {
        return;
    }
    input += start_of(input_tile, block) + x;
    output += start_of(output_tile, block) + x;

    Total totals[COLUMNS];
    for (int i = 0; i < COLUMNS && i < count; ++i) {
        totals[i] = total_at(input + i);
#if RESUMES
        global const Word* state = earlier + start_of(earlier_tile, block) + x + i;
        totals[i] = merge(load_total(state, steps.s1), totals[i]);
#endif
    }
    for (int place = STRIDE; place < line.s0; place += STRIDE) {
        input += STRIDE * steps.s0;
        for (int i = 0; i < COLUMNS && i < count; ++i) {
            totals[i] = merge(totals[i], total_at(input + i));
        }
    }
    for (int i = 0; i < COLUMNS && i < count; ++i) {
#if TO_STATE
        for (int word = line.s2; word < line.s3; ++word) {
            output[(word - line.s2) * steps.s2 + i] = word_of(totals[i], word);
        }
#else
        output[i] = finish(totals[i], line.s1);
#endif
    }
}

#else

// A group shares one row, and then merges its totals in pairs.
KERNEL project(PARAMETERS) {
    local Total totals[GROUP];
    const Block block = this_block(first_group, output_tile, (int3)(1, 1, 1));
    const int item = this_item();
    input += start_of(input_tile, block);

    Total total = nothing(input[0]);
    for (int x = item; x < line.s0; x += GROUP) {
        total = merge(total, total_of(input[x]));
    }
    totals[item] = total;
    for (int pairs = GROUP / 2; pairs > 0; pairs /= 2) {
        synchronize();
        if (item < pairs) {
            totals[item] = merge(totals[item], totals[item + pairs]);
        }
    }
    if (item == 0) {
        output[start_of(output_tile, block)] = finish(totals[0], line.s1);
    }
}

#endif
