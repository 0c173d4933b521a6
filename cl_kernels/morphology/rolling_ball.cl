// The two ends of a rolling ball, which itself is an opening by structure.cl. Each costs about one
// pass over the image.
//
//   shrink    smooths the image, and takes the least value in each square of `factor` pixels.
//             That is the *landscape*, under which the ball rolls. It has a margin of NaN, so that
//             the ball can roll beyond the edge.
//   enlarge   interpolates the opened landscape back to the image's size, and subtracts it.
//
// The CPU path does the same arithmetic in the same order.
//
// ROWS   how many rows one work-item enlarges

#include "common/border.cl"
#include "common/real.cl"

// `rule` is the factor, the margin, whether the background is light, and an option of each kernel.
#define FACTOR rule.s0
#define MARGIN rule.s1
#define IS_LIGHT rule.s2
#define SMOOTHS rule.s3
#define GIVES_BACKGROUND rule.s3

#define FOR_LANES(lane) for (int lane = 0; lane < LANES; ++lane)
#define mean_of(a, b, c) (((a) + (b) + (c)) * ((Real)1 / 3))

INLINE Reals read_nearest(global const INPUT* input, Window from, int3 at) {
    input += locate(along_z(from), at.z, NEAREST) + locate(along_y(from), at.y, NEAREST);
    if (holds(along_x(from), at.x, LANES)) {
        return read_reals(input + (at.x - from.origin.x), LANES);
    }
    Real values[LANES];
    UNROLL_BY(1) FOR_LANES(lane) {
        values[lane] = input[locate(along_x(from), at.x + lane, NEAREST)];
    }
    return load_lanes(values);
}

INLINE Reals mean_along_x(global const INPUT* input, Window from, int3 at) {
    const int3 step = (int3)(1, 0, 0);
    return mean_of(read_nearest(input, from, at - step), read_nearest(input, from, at),
                   read_nearest(input, from, at + step));
}

// The least height in each of LANES columns, from `at` down to the row before `end`.
INLINE Reals least_in_columns(global const INPUT* input, Window from, int3 at, int end, int4 rule) {
    const int3 step = (int3)(0, 1, 0);
    Reals least = NAN;
    Reals above = SMOOTHS ? mean_along_x(input, from, at - step) : 0;
    Reals here = SMOOTHS ? mean_along_x(input, from, at) : 0;
    for (; at.y < end; ++at.y) {
        const Reals below = SMOOTHS ? mean_along_x(input, from, at + step) : 0;
        const Reals value = SMOOTHS ? mean_of(above, here, below) : read_nearest(input, from, at);
        least = fmin(least, IS_LIGHT ? -value : value);
        above = here;
        here = below;
    }
    return least;
}

// A work-item takes a vector or a square at a time, whichever is wider.
KERNEL shrink(int4 first_group, global const INPUT* input, Tile input_tile, global Real* output,
              Tile output_tile, int4 rule, int width) {
    const Block block = this_block(first_group, output_tile, (int3)(width, 1, 1));
    const Window from = window_of(input_tile, block.volume);
    const Window to = window_of(output_tile, block.volume);
    input += from.start;
    output += to.start + offset_of(to, block.origin);

    const int2 corner = (block.origin.xy - MARGIN) * FACTOR;
    const int end = corner.y < 0 ? corner.y : min(corner.y + FACTOR, from.whole.y);
    const int span = max(LANES, FACTOR);
    for (int first = this_item() * span; first < block.size.x * FACTOR; first += GROUP * span) {
        int square = first / FACTOR;
        Real least = NAN;
        for (int column = first; column < first + span; column += LANES) {
            const int3 at = (int3)(corner.x + column, corner.y, block.origin.z);
            Real heights[LANES];
            store_lanes(private, REAL, least_in_columns(input, from, at, end, rule), heights);
            FOR_LANES(lane) {
                const bool inside = (uint)(at.x + lane) < (uint)from.whole.x;
                least = inside && (heights[lane] < least || isnan(least)) ? heights[lane] : least;
                if (((column + lane + 1) & (FACTOR - 1)) == 0 && square < block.size.x) {
                    output[square++] = least;
                    least = NAN;
                }
            }
        }
    }
}

// The two pixels of the landscape between which one of the image lies. Near an edge they are the
// outermost two, and the line through them goes on.
typedef struct {
    int first;
    int second;
    Real weight; // of the second
} Between;

INLINE Between between(int index, int length, int4 rule) {
    const int shift = 31 - clz(FACTOR);
    const int last = (length - 1) >> shift;
    const int first = clamp((index - FACTOR / 2) >> shift, 0, max(last - 1, 0));
    const Real weight = (2 * (index - first * FACTOR) + 1 - FACTOR) * (8 >> shift) * (Real)0.0625f;
    const Between both = {first + MARGIN, min(first + 1, last) + MARGIN, last > 0 ? weight : 0};
    return both;
}

#define blend(first, second, weight) ((first) * (1 - (weight)) + (second) * (weight))

// One row of the landscape at `count` columns of the image from `at.x` on.
INLINE Reals enlarged_row(global const Real* opened, Window from, int3 at, int count, int width,
                          int4 rule) {
    opened += offset_of(from, (int3)(from.origin.x, at.yz));
    Real values[LANES];
    FOR_LANES(lane) {
        const int x = at.x + min(lane, count - 1);
        if (FACTOR == 1) {
            values[lane] = opened[x + MARGIN - from.origin.x];
        } else {
            const Between both = between(x, width, rule);
            values[lane] = blend(opened[both.first - from.origin.x],
                                 opened[both.second - from.origin.x], both.weight);
        }
    }
    return load_lanes(values);
}

INLINE VECTOR(OUTPUT) result_of(Reals pixels, Reals background, int4 rule) {
#if !OUTPUT_IS_SIGNED
    // A light background ends up at the type's greatest value.
    if (IS_LIGHT && !GIVES_BACKGROUND) {
        return ~to_output(background - pixels);
    }
#endif
    return to_output(GIVES_BACKGROUND ? background : pixels - background);
}

KERNEL enlarge(int4 first_group, global const INPUT* input, Tile input_tile,
               global const Real* opened, Tile opened_tile, global STORED* output, Tile output_tile,
               int4 rule, int width, ulong8 ending) {
    const Block block = this_block(first_group, output_tile, (int3)(width, ROWS, 1));
    const Window image = window_of(input_tile, block.volume);
    const Window from = window_of(opened_tile, block.volume);
    const Window to = window_of(output_tile, block.volume);
    opened += from.start;

    for (int x = this_item() * LANES; x < block.size.x; x += GROUP * LANES) {
        const int count = block.size.x - x;
        int3 at = block.origin + (int3)(x, 0, 0);
#define ROW(y) enlarged_row(opened, from, (int3)(at.x, y, at.z), count, to.whole.x, rule)
        Between rows = {-1, -1, 0};
        Reals upper = 0;
        Reals lower = 0;
        for (; at.y < block.origin.y + block.size.y; ++at.y) {
            Reals height;
            if (FACTOR == 1) {
                height = ROW(at.y + MARGIN);
            } else {
                const Between next = between(at.y, to.whole.y, rule);
                if (next.first != rows.first) {
                    upper = next.first == rows.second ? lower : ROW(next.first);
                    lower = ROW(next.second);
                }
                rows = next;
                height = blend(upper, lower, rows.weight);
            }
            const Reals pixels = read_reals(input + image.start + offset_of(image, at), count);
            write_lanes(result_of(pixels, IS_LIGHT ? -height : height, rule),
                        output + to.start + offset_of(to, at), count, ending);
        }
    }
}
