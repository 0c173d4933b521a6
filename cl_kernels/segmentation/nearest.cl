// One pass of an exact distance transform. Along one axis, it finds for each pixel p the q with
// the least cost[q] + weight * (p - q)^2, and the lowest such q on a tie.
//
// Most pixels find it among their nearest few neighbours. The others use that q never falls as p
// rises: it lies between the q of two *anchors*, which are 16 pixels apart. Anchors are found in
// the same way from others that are 16 times as far apart. So at worst a pixel costs about 16 loads
// for each factor of 16 in the line's length, and no work-item depends on another of its launch.
//
// COST, NOWHERE   the type of a cost, and the cost where there is nothing to be near to
// INPUT       the input's type, which if SOURCES is not COSTS is an unsigned integer
// SIGN_OF_ZERO   the bit that is set in -0, if that stands for floats, and otherwise 0
// SOURCES     where the cost is 0: at the input's ZEROS or at its LABELS; or the input holds COSTS
// RESULT      COSTS, their ROOTS, or the LABELS at q
// ROWS        that a group does; it takes COLUMNS pixels of each

#include "common/tile.cl"

#define COSTS 0
#define ZEROS 1
#define LABELS 2
#define ROOTS 3

#define NONE (-1)
#define SPACING 16
// Neighbours are taken this many at a time on each side, so that their loads overlap.
#define BATCH 4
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

INLINE int part_along(int3 vector, int3 along) {
    vector *= along;
    return vector.x + vector.y + vector.z;
}

INLINE Line line_through(global const INPUT* input, Window from, int3 at, int3 along, COST weight) {
    Line line;
    line.pixels = input + from.start + offset_of(from, along != 0 ? from.origin : at);
    line.stride = offset_of(from, from.origin + along);
    line.length = part_along(from.size, along);
    line.weight = weight;
    return line;
}

INLINE COST toll(Line line, int distance) {
    return line.weight * (COST)abs(distance) * (COST)abs(distance);
}

// Searches outwards from p, within `range`, until nothing can be better.
INLINE Nearest search(Line line, int p, int2 range) {
    Nearest best = {NOWHERE, NONE};
    const int start = clamp(p, range.x, range.y);
    int2 ends = (int2)(start + 1, start);
    for (bool more = range.x != NONE; more;) {
        UNROLL for (int i = 0; i < 2 * BATCH; ++i) {
            const int q =
                i < BATCH ? max(ends.x - 1 - i, range.x) : min(ends.y + 1 + i - BATCH, range.y);
            const COST cost = cost_of(SCALAR, line.pixels[q * line.stride]) + toll(line, q - p);
            if (cost < best.cost || (cost == best.cost && q < best.at)) {
                best.cost = cost;
                best.at = q;
            }
        }
        ends += (int2)(-BATCH, BATCH);
        more = (ends.x > range.x && toll(line, p - ends.x) < best.cost) ||
               (ends.y < range.y && toll(line, ends.y - p) < best.cost);
    }
    return best;
}

// Anchors are stored as the output is, but with one for every SPACING pixels of the input's lines.
typedef struct {
    global int* found;
    long stride;
} Anchors;

INLINE Anchors anchors_of(global int* scratch, Line line, Window to, int volume, int3 at,
                          int3 along) {
    const int3 size = along != 0 ? (int3)divide_up(line.length, SPACING) : to.size;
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
    const long after = before + apart;
    return (int2)(anchors.found[before / SPACING * anchors.stride],
                  after < line.length ? anchors.found[after / SPACING * anchors.stride]
                                      : line.length - 1);
}

// Finds the anchors that are `apart`, from the sparser ones unless it is the first launch.
KERNEL anchor(int4 first_group, global const INPUT* input, Tile input_tile, global int* scratch,
              global const OUTPUT* output, Tile output_tile, int4 axis, COST weight, int apart) {
    const int3 along = axis.xyz;
    const Window to = window_of(output_tile, 0);
    const int length = part_along(window_of(input_tile, 0).size, along);
    const int3 size = along != 0 ? (int3)((length - 1) / apart + 1) : to.size;
    const int3 group = this_group(first_group);
    const int volume = group.z / size.z;
    const Window from = window_of(input_tile, volume);
    const long first = (long)group.x * COLUMNS;
    for (long i = first + this_item(); i < min(first + COLUMNS, (long)size.x * size.y);
         i += GROUP) {
        const int y = i >> 31 == 0 ? (int)((uint)i / (uint)size.x) : (int)(i / size.x);
        const int3 place = (int3)((int)(i - (long)y * size.x), y, group.z - volume * size.z);
        const int p = part_along(place, along) * apart;
        const long sparser = (long)apart * SPACING;
        if (sparser < length && (p & (sparser - 1)) == 0) {
            continue;
        }
        const Line line = line_through(input, from, to.origin + place, along, weight);
        const Anchors anchors = anchors_of(scratch, line, to, volume, to.origin + place, along);
        anchors.found[p / SPACING * anchors.stride] =
            cost_of(SCALAR, line.pixels[p * line.stride]) == 0
                ? p
                : search(line, p,
                         sparser < length ? range_for(anchors, line, p, sparser)
                                          : (int2)(0, length - 1))
                      .at;
    }
}

// The costs `shift` from p, for `count` neighbours along x. Beyond the line's end they repeat its
// last, which is then never the best.
INLINE Costs costs_at(Line line, int p, int shift, int count, bool along_x, bool inside) {
    if (inside) {
        return cost_of(VECTOR, load_lanes(line.pixels + (p + shift) * line.stride));
    }
    INPUT pixels[LANES];
    for (int lane = 0; lane < LANES; ++lane) {
        const int x = min(lane, count - 1);
        const int q = clamp(p + shift + (along_x ? x : 0), 0, line.length - 1);
        pixels[lane] = line.pixels[q * line.stride + (along_x ? 0 : x)];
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

// The least tagged costs within `near` pixels, which is a multiple of BATCH.
INLINE Costs search_near(Line line, int p, int near, int count, bool along_x, bool inside) {
    Costs best = costs_at(line, p, 0, count, along_x, inside) << TAG_BITS | TAG(0);
    for (int first = 1; first <= near && greatest(best) >> TAG_BITS >= toll(line, first);
         first += BATCH) {
        UNROLL for (int i = 0; i < 2 * BATCH; ++i) {
            const int shift = i < BATCH ? -first - i : first + i - BATCH;
            best = min(best, (costs_at(line, p, shift, count, along_x, inside) << TAG_BITS) +
                                 (toll(line, shift) << TAG_BITS | TAG(shift)));
        }
    }
    return best;
}

// `reach` is how many neighbours to try first, and whether there are anchors to go on with. Costs
// above `limit` count as NOWHERE. `labels` is read only for that result, and has the input's
// window.
KERNEL nearest(int4 first_group, global const INPUT* input, Tile input_tile, global int* scratch,
               global OUTPUT* output, Tile output_tile, global const uint* labels, Tile label_tile,
               int4 axis, COST weight, int2 reach, COST limit, float unit) {
    const int3 along = axis.xyz;
    const Block block = this_block(first_group, output_tile, (int3)(COLUMNS, ROWS, 1));
    const Window from = window_of(input_tile, block.volume);
    const Window to = window_of(output_tile, block.volume);
    const Window named = window_of(label_tile, block.volume);
    for (int y = 0; y < block.size.y; ++y) {
        for (int x = this_item() * LANES; x < block.size.x; x += GROUP * LANES) {
            const int3 at = block.origin + (int3)(x, y, 0);
            const int count = min(block.size.x - x, LANES);
            const Line line = line_through(input, from, at, along, weight);
            const int p = part_along(at - from.origin, along);
            const bool inside =
                count == LANES && p >= reach.x && p + along.x * (LANES - 1) + reach.x < line.length;
            const Costs tagged = inside ? search_near(line, p, reach.x, LANES, false, true)
                                        : search_near(line, p, reach.x, count, along.x, false);

            COST costs[LANES];
            int shifts[LANES];
            store_lanes(private, COST, tagged >> TAG_BITS, costs);
            store_lanes(private, int, VECTOR(convert_int)(tagged & 63) - 32, shifts);
            const COST unsure = toll(line, reach.x + 1);
            if (reach.y != 0 && greatest(tagged) >> TAG_BITS >= unsure) {
                for (int lane = 0; lane < count; ++lane) {
                    if (costs[lane] >= unsure) {
                        const int own = p + along.x * lane;
                        const int3 pixel = at + (int3)(lane, 0, 0);
                        const Anchors anchors =
                            anchors_of(scratch, line, to, block.volume, pixel, along);
                        const Nearest found =
                            search(line_through(input, from, pixel, along, weight), own,
                                   range_for(anchors, line, own, SPACING));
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
