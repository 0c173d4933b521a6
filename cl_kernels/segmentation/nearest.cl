// Does one axis of an exact distance transform. For each pixel p of a line, it finds the pixel q
// with the least cost[q] + weight * (p - q)^2, and the lowest such q on a tie. The cost is the
// squared distance that the axes before this one have found.
//
// Most pixels find their q among their nearest few neighbours. The others rely on the fact that q
// never falls as p rises. Every 16th pixel is an *anchor*, whose q is found first, so a pixel need
// only search between the q of the anchors on either side. The anchors are found in the same way,
// from others that are 16 times as far apart. At worst, a pixel therefore costs about 16 loads for
// each factor of 16 in the line's length. No work-item depends on another of the same launch.
//
// COST, NOWHERE   the type of a cost, and the cost where there is nothing to be near to
// INPUT           the input's type, which is an unsigned integer unless the input holds costs
// SIGN_OF_ZERO    the bit that is set in -0 if that integer stands for floats, and otherwise 0
// SOURCES         ZEROS or LABELS if the cost is 0 at those pixels of the input, or COSTS if the
//                 input holds the costs
// RESULT          what is written: the COSTS, their square ROOTS, or the LABELS at q
// ALONG_X         whether the axis is x
// ROWS            how many rows a group handles; it takes COLUMNS pixels of each

#include "common/tile.cl"

#define COSTS 0
#define ZEROS 1
#define LABELS 2
#define ROOTS 3

#define NONE (-1)
#define SPACING 16
// Neighbours are taken this many at a time on each side, so that their loads overlap.
#define BATCH 4
#define WIDEST_BATCH (GROUP == 1 ? BATCH : 16)
#define MOST_NEAR 16
// Where q is wanted, it rides in the lowest bits of the cost.
#define TAG_BITS (RESULT == LABELS ? 6 : 0)
#define TAG(shift) (RESULT == LABELS ? 32 + (shift) : 0)

typedef VECTOR(COST) Costs;

#if SOURCES == COSTS
#define cost_of(WIDE, pixels) (pixels)
#else
#define is_zero(WIDE, pixels) ((pixels) & (WIDE(INPUT))(INPUT)~SIGN_OF_ZERO) == (WIDE(INPUT))0
#define cost_of(WIDE, pixels)                                                                      \
    (WIDE(JOIN(convert_, COST))(is_zero(WIDE, pixels)) != 0                                        \
         ? (WIDE(COST))(SOURCES == ZEROS ? 0 : NOWHERE)                                            \
         : (WIDE(COST))(SOURCES == ZEROS ? NOWHERE : 0))
#endif
#define SCALAR(type) type

typedef struct {
    global const INPUT* pixels;
    Offset stride;
    int length;
    COST weight;
} Line;

typedef struct {
    COST cost;
    int at;
} Nearest;

#define along_axis(axis) (ALONG_X ? (int3)(1, 0, 0) : (int3)(0, axis.yz))

INLINE int part_along(int3 vector, int3 along) {
    vector *= along;
    return vector.x + vector.y + vector.z;
}

INLINE Line line_through(global const INPUT* input, Window from, int3 at, int3 along, COST weight) {
    Line line;
    line.pixels = input + from.start + offset_of(from, along != 0 ? from.origin : at);
    line.stride = ALONG_X ? 1 : offset_of(from, from.origin + along);
    line.length = part_along(from.size, along);
    line.weight = weight;
    return line;
}

INLINE COST toll(Line line, int distance) {
    return line.weight * (COST)abs(distance) * (COST)abs(distance);
}

// Searches outwards from p, within `range`, until nothing can be better.
INLINE Nearest search(Line line, int p, int2 range, int batch) {
    Nearest best = {NOWHERE, NONE};
    const int start = clamp(p, range.x, range.y);
    int2 ends = (int2)(start + 1, start);
    for (bool more = range.x != NONE; more;) {
#define CANDIDATE(i)                                                                               \
    (i < batch ? max(ends.x - 1 - i, range.x) : min(ends.y + 1 + i - batch, range.y))
        INPUT pixels[2 * WIDEST_BATCH];
        UNROLL for (int i = 0; i < 2 * batch; ++i) {
            pixels[i] = line.pixels[CANDIDATE(i) * line.stride];
        }
        // Whatever is found on the left is lower than all before it, and so wins a tie.
        UNROLL for (int i = 0; i < 2 * batch; ++i) {
            const int q = CANDIDATE(i);
            const COST cost = cost_of(SCALAR, pixels[i]) + toll(line, q - p);
            if (cost < best.cost || (i < batch && cost == best.cost && cost < NOWHERE)) {
                best.cost = cost;
                best.at = q;
            }
        }
        ends += (int2)(-batch, batch);
        more = (ends.x > range.x && toll(line, p - ends.x) < best.cost) ||
               (ends.y < range.y && toll(line, ends.y - p) < best.cost);
    }
    return best;
}

// Anchors are stored as the output is, but with one for every SPACING pixels of the input's lines,
// and one more for the last pixel.
typedef struct {
    global int* found;
    long stride;
} Anchors;

INLINE Anchors anchors_of(global int* scratch, Line line, Window to, int volume, int3 at,
                          int3 along) {
    const int3 size = along != 0 ? (int3)(divide_up(line.length, SPACING) + 1) : to.size;
    const long3 place = convert_long3(along != 0 ? (int3)0 : at - to.origin);
    Anchors anchors;
    anchors.found =
        scratch + (((long)volume * size.z + place.z) * size.y + place.y) * size.x + place.x;
    anchors.stride = (along.z * (long)size.y + along.y) * size.x + along.x;
    return anchors;
}

// Where the q of p lies, by the anchors that are `apart`. If one found nothing, none did.
INLINE int2 range_for(Anchors anchors, Line line, int p, long apart) {
    const long before = p & -apart;
    const long after = min((before + apart) / SPACING, (long)divide_up(line.length, SPACING));
    return (int2)(anchors.found[before / SPACING * anchors.stride],
                  anchors.found[after * anchors.stride]);
}

// Finds the anchors that are `apart`, from the sparser ones. The first launch finds a line's ends.
KERNEL anchor(int4 first_group, global const INPUT* input, Tile input_tile, global int* scratch,
              global const OUTPUT* output, Tile output_tile, int4 axis, COST weight, long apart) {
    const int3 along = along_axis(axis);
    const Window to = window_of(output_tile, 0);
    const int length = part_along(window_of(input_tile, 0).size, along);
    const int3 size = along != 0 ? (int3)((int)((length - 1L) >> (63 - clz(apart))) + 2) : to.size;
    const int3 group = this_group(first_group);
    const int volume = group.z / size.z;
    const Window from = window_of(input_tile, volume);
    const long first = (long)group.x * COLUMNS;
    for (long i = first + this_item(); i < min(first + COLUMNS, (long)size.x * size.y);
         i += GROUP) {
        const int y = i >> 31 == 0 ? (int)((uint)i / (uint)size.x) : (int)(i / size.x);
        const int3 place = (int3)((int)(i - (long)y * size.x), y, group.z - volume * size.z);
        const long nominal = part_along(place, along) * apart;
        const long sparser = apart * SPACING;
        const bool is_first = apart >= length;
        if (!is_first && ((nominal & (sparser - 1)) == 0 || nominal >= length)) {
            continue;
        }
        const int p = (int)min(nominal, length - 1L);
        const Line line = line_through(input, from, to.origin + place, along, weight);
        const Anchors anchors = anchors_of(scratch, line, to, volume, to.origin + place, along);
        anchors
            .found[(nominal < length ? p / SPACING : divide_up(length, SPACING)) * anchors.stride] =
            cost_of(SCALAR, line.pixels[p * line.stride]) == 0 ? p
            : is_first ? search(line, p, (int2)(0, length - 1), WIDEST_BATCH).at
                       : search(line, p, range_for(anchors, line, p, sparser), BATCH).at;
    }
}

// The costs `shift` from p, for `count` neighbours along x. Beyond the line's end they repeat its
// last, which is then never the best.
INLINE Costs costs_at(Line line, int p, int shift, int count) {
    const bool lanes_end_together = LANES == 1 ? true : !ALONG_X;
    if (lanes_end_together && count == LANES) {
        return cost_of(
            VECTOR, load_lanes(line.pixels + clamp(p + shift, 0, line.length - 1) * line.stride));
    }
    if (count == LANES && p + shift >= 0 && p + shift + LANES <= line.length) {
        return cost_of(VECTOR, load_lanes(line.pixels + p + shift));
    }
    INPUT pixels[LANES];
    UNROLL_BY(1) for (int lane = 0; lane < LANES; ++lane) {
        const int x = min(lane, count - 1);
        const int q = clamp(p + shift + (ALONG_X ? x : 0), 0, line.length - 1);
        pixels[lane] = line.pixels[q * line.stride + (ALONG_X ? 0 : x)];
    }
    return cost_of(VECTOR, load_lanes(pixels));
}

#if LANES == 1
#define greatest(costs) (costs)
#else
INLINE COST greatest(Costs costs) {
    costs.lo = max(costs.lo, costs.hi);
    costs.s0123 = max(costs.s0123, costs.s4567);
    return max(max(costs.s0, costs.s1), max(costs.s2, costs.s3));
}
#endif

#define tagged(costs, shift) (((costs) << TAG_BITS) + (toll(line, shift) << TAG_BITS | TAG(shift)))

// The least tagged costs within `near` pixels, which is a multiple of BATCH. `best` is p's own.
INLINE Costs search_near(Line line, int p, int near, int count, Costs best) {
    if (count < LANES || p < near || p + ALONG_X * (LANES - 1) + near >= line.length) {
        UNROLL_BY(1)
        for (int step = 1; step <= near && greatest(best) >> TAG_BITS >= toll(line, step);
             step += 2) {
            UNROLL_BY(LANES == 1 ? 4 : 1) for (int i = 0; i < 4; ++i) {
                const int shift = i < 2 ? -step - i : step + i - 2;
                best = min(best, tagged(costs_at(line, p, shift, count), shift));
            }
        }
        return best;
    }
    global const INPUT* own = line.pixels + p * line.stride;
    UNROLL for (int first = 1; first <= MOST_NEAR; first += BATCH) {
        if (first > near || greatest(best) >> TAG_BITS < toll(line, first)) {
            break;
        }
        UNROLL for (int step = first; step < first + BATCH; ++step) {
            const Costs left = cost_of(VECTOR, load_lanes(own - step * line.stride));
            const Costs right = cost_of(VECTOR, load_lanes(own + step * line.stride));
            best = min(best, TAG_BITS == 0 ? tagged(min(left, right), step)
                                           : min(tagged(left, -step), tagged(right, step)));
        }
    }
    return best;
}

#if LANES > 1

// Neighbouring lanes mostly have much the same range. Then they search it together, and this
// returns true.
INLINE bool search_together(Line line, int p, Anchors anchors, COST* costs, int* shifts) {
    int2 range = range_for(anchors, line, p, SPACING);
    if (ALONG_X) {
        range.y = range_for(anchors, line, p + LANES - 1, SPACING).y;
    } else {
        range = (int2)(line.length, NONE);
        for (int lane = 0; lane < LANES; ++lane, ++anchors.found) {
            const int2 own = range_for(anchors, line, p, SPACING);
            range = (int2)(own.x != NONE ? min(range.x, own.x) : range.x, max(range.y, own.y));
        }
        if (range.y - range.x > 16 * SPACING) {
            return false;
        }
    }
    const int16 places =
        p + ALONG_X * (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    Costs best = NOWHERE;
    int16 at = 0;
    for (int q = max(range.x, 0); q <= range.y; ++q) {
        const Costs away = VECTOR(JOIN(convert_, COST))(abs(places - q));
        const Costs cost = (ALONG_X ? (Costs)cost_of(SCALAR, line.pixels[q])
                                    : cost_of(VECTOR, load_lanes(line.pixels + q * line.stride))) +
                           line.weight * away * away;
        at = convert_int16(cost < best) != 0 ? q : at;
        best = min(best, cost);
    }
    store_lanes(private, COST, best, costs);
    store_lanes(private, int, at - places, shifts);
    return true;
}

#else
INLINE bool search_together(Line line, int p, Anchors anchors, COST* costs, int* shifts) {
    return false;
}
#endif

// `reach` is how many neighbours to try first, and whether there are anchors to go on with. Costs
// above `limit` count as NOWHERE. `labels` is read only for that result, and has the input's
// window.
KERNEL nearest(int4 first_group, global const INPUT* input, Tile input_tile, global int* scratch,
               global OUTPUT* output, Tile output_tile, global const uint* labels, Tile label_tile,
               int4 axis, COST weight, int2 reach, COST limit, float unit) {
    const int3 along = along_axis(axis);
    // Rows follow each other along the axis, so that each finds most of its neighbours in the
    // cache.
    const int3 onwards = (int3)(0, 1 - along.z, along.z);
    const Block block =
        this_block(first_group, output_tile, (int3)(COLUMNS, 1, 1) + onwards * (ROWS - 1));
    const int rows = part_along(block.size, onwards);
    const Window from = window_of(input_tile, block.volume);
    const Window to = window_of(output_tile, block.volume);
    const Window named = window_of(label_tile, block.volume);
    for (int x = this_item() * LANES; x < block.size.x; x += GROUP * LANES) {
        const int count = LANES == 1 ? 1 : min(block.size.x - x, LANES);
#define OWN_COSTS(at)                                                                              \
    costs_at(line_through(input, from, at, along, weight), part_along(at - from.origin, along), 0, \
             count)
        // Each row's own cost is loaded while the row before it is searched.
        Costs next = OWN_COSTS(block.origin + (int3)(x, 0, 0));
        UNROLL_BY(1) for (int row = 0; row < rows; ++row) {
            const int3 at = block.origin + (int3)(x, 0, 0) + row * onwards;
            const Line line = line_through(input, from, at, along, weight);
            const int p = part_along(at - from.origin, along);
            Costs nearby = tagged(next, 0);
            next = OWN_COSTS(at + (row + 1 < rows) * onwards);
            if (greatest(nearby) >> TAG_BITS != 0) {
                nearby = search_near(line, p, reach.x, count, nearby);
            }

            COST costs[LANES];
            int shifts[LANES];
            store_lanes(private, COST, nearby >> TAG_BITS, costs);
            store_lanes(private, int, VECTOR(convert_int)(nearby & 63) - 32, shifts);
            const COST unsure = toll(line, reach.x + 1);
            if (reach.y != 0 && greatest(nearby) >> TAG_BITS >= unsure &&
                !(count == LANES &&
                  search_together(line, p, anchors_of(scratch, line, to, block.volume, at, along),
                                  costs, shifts))) {
                for (int lane = 0; lane < count; ++lane) {
                    if (costs[lane] >= unsure) {
                        const int own = p + along.x * lane;
                        const int3 pixel = at + (int3)(lane, 0, 0);
                        const Anchors anchors =
                            anchors_of(scratch, line, to, block.volume, pixel, along);
                        const Nearest found =
                            search(line_through(input, from, pixel, along, weight), own,
                                   range_for(anchors, line, own, SPACING), BATCH / 2);
                        costs[lane] = found.cost;
                        shifts[lane] = found.at - own;
                    }
                }
            }

            global OUTPUT* pixels = output + to.start + offset_of(to, at);
#if RESULT == LABELS
            global const uint* own = labels + named.start + offset_of(named, at);
            const Offset stride = offset_of(named, named.origin + along);
            for (int lane = 0; lane < count; ++lane) {
                const bool found = costs[lane] <= limit;
                const uint label = own[lane + (found ? shifts[lane] : 0) * stride];
                pixels[lane] = found ? label : 0;
            }
#else
            const Costs best = load_lanes(costs);
#if RESULT == ROOTS
            const VECTOR(float) values = VECTOR(convert_int)(best > limit) != 0
                                             ? (VECTOR(float))INFINITY
                                             : sqrt(VECTOR(convert_float)(best)) * unit;
#else
            const Costs values = best > limit ? (Costs)NOWHERE : best;
#endif
            if (count == LANES) {
                store_lanes(global, OUTPUT, values, pixels);
            } else {
                OUTPUT some[LANES];
                store_lanes(private, OUTPUT, values, some);
                for (int lane = 0; lane < count; ++lane) {
                    pixels[lane] = some[lane];
                }
            }
#endif
        }
    }
}
