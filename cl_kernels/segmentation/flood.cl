// Spreads values through an image, for reconstruction, flat peaks and the watershed. Each pixel has
// a *state*, and a rule says what state it *offers* to each neighbour. A pixel takes any offer that
// is lower than its own state, until nothing changes. The order in which that happens does not
// affect the end.
//
// The image is cut into blocks, which are coloured so that no two of one colour touch. One launch
// visits the marked blocks of one colour. A group reads its block into local memory and lowers
// states until the block has settled. Then it marks those neighbouring blocks to which it has
// something to offer. Within a block it keeps a queue of the *cells*, of LANES pixels each, that
// have been offered something, so the cost follows the number of pixels that change.
//
// RULE                   what is offered: one of the three rules below, which are those of
//                        reference::FloodRule
// STATE                  the type of the state
// PIXEL                  the type of the *guide*, an image that the rule reads and that never
//                        changes
// WIDTH, HEIGHT, DEPTH   the size of a block

#include "segmentation/neighbours.cl"

#define LEVELS 0
#define STEPS 1
#define PLATEAUS 2

#define BLOCK ((int3)(WIDTH, HEIGHT, DEPTH))
#define CELLS (WIDTH / LANES * HEIGHT * DEPTH)
// In local memory, a block has a margin of one cell.
#define ROW (WIDTH + 2 * LANES)
#define PLANE (ROW * (HEIGHT + 2))
#define PADDED (PLANE * (DEPTH + 2 * DEEP))

// The scratch memory: how many blocks have been marked and visited, and then each one's mark.
#define MARKED 0
#define VISITED 1
#define MARKS 2

// A block that takes longer marks itself, so that no launch is long.
#define MOST_TURNS (GROUP == 1 ? 64 * CELLS : 1024)

#define SOME_AT_ONCE UNROLL_BY(GROUP == 1 ? 1 : 4)

#if GROUP == 1
INLINE uint set_bits(local uint* word, uint bits) {
    const uint old = *word;
    *word = old | bits;
    return old;
}
#define clear_bits(word, bits) (*(word) &= ~(bits))
#define count_up(counter) ((*(counter))++)
#define synchronize_state()
#else
#define set_bits atomic_or
#define clear_bits(word, bits) atomic_and(word, ~(bits))
#define count_up atomic_inc
#define synchronize_state() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

KERNEL mark_all(int4 first_group, global uint* marks, int blocks) {
    const int first = this_group(first_group).x * 1024;
    for (int i = first + this_item(); i < min(first + 1024, MARKS + blocks); i += GROUP) {
        marks[i] = i == MARKED ? blocks : i != VISITED;
    }
}

// States are compared as ranks. One that is absent, or BARRED, is the highest.
#if RULE == LEVELS

#define read_states read_ranks
#define may_fall(state, guide) ((state) > (guide))

INLINE Ranks after_offer(Ranks from, Ranks from_guide, Ranks to, Ranks to_guide) {
    return min(to, max(from, to_guide));
}

// A pixel that has not fallen keeps its bits, even if it is -0 or NaN.
INLINE void write_states(global STATE* state, Window window, int3 at, Ranks old, Ranks lower,
                         WORD flip) {
    Keys bits = as_bits(to_pixels(narrow(WORD)(lower), flip));
#if PIXEL_IS_FLOAT && LANES > 1
    bits = lower < old ? bits : as_bits(read_pixels(state, window, at, 0));
#endif
    write_pixels(state, window, at, as_pixels(narrow(KEY)(bits)));
}

#else

#define HIGHEST ((RANK)(STATE)-1)
DEFINE_ACCESS(own, STATE)
#define read_states(state, window, at, flip) widen(read_own(state, window, at, (STATE)HIGHEST))
#define write_states(state, window, at, old, lower, flip)                                          \
    write_own(state, window, at, narrow(STATE)(lower))
#define may_fall(state, guide) ((state) > (RULE == STEPS) && (state) != HIGHEST)

INLINE Ranks after_offer(Ranks from, Ranks from_guide, Ranks to, Ranks to_guide) {
    return from_guide == to_guide && from < to && to != HIGHEST ? from + (RULE == STEPS) : to;
}

#endif

INLINE int3 within_block(uint cell) {
    return (int3)((int)(cell % (WIDTH / LANES) * LANES), (int)(cell / (WIDTH / LANES) % HEIGHT),
                  (int)(cell / (WIDTH / LANES * HEIGHT)));
}

// Along each axis, -1 before the block, 0 within it and 1 after it.
// Oclgrind gets the arithmetic on compared vectors wrong, hence the division.
INLINE int3 side_of(int3 place) {
    return as_int3(as_uint3(place + BLOCK) / as_uint3(BLOCK)) - 1;
}

INLINE int padded_offset(int3 step) {
    return step.z * PLANE + step.y * ROW + step.x;
}

// Each cell is in the queue at most once.
typedef struct {
    local ushort* ring;
    local uint* waiting; // a bit for each cell
    local uint* end;
} Queue;

INLINE void enqueue(Queue queue, uint cell) {
    const uint bit = 1U << cell % 32;
    if ((set_bits(queue.waiting + cell / 32, bit) & bit) == 0) {
        queue.ring[count_up(queue.end) % CELLS] = (ushort)cell;
    }
}

// The states of a cell, after the offers of all that touch it.
INLINE Ranks take_offers(local const RANK* states, local const RANK* guides) {
    const Ranks guide = load_lanes(guides);
    Ranks own = load_lanes(states);
    for_neighbours(n) {
        const int other = padded_offset(towards(n));
        own = after_offer(load_lanes(states + other), load_lanes(guides + other), own, guide);
    }
#if LANES > 1
    // Within the cell, offers go from lane to lane without a turn in the queue for each.
#define from_left(lanes) (Ranks)(lanes.s0, lanes.lo, lanes.s89ab, lanes.scde)
#define from_right(lanes) (Ranks)(lanes.s123, lanes.s4567, lanes.hi, lanes.sf)
    for (Ranks before = load_lanes(states); in_any_lane(own < before);) {
        before = own;
        own = after_offer(from_left(own), from_left(guide), own, guide);
        own = after_offer(from_right(own), from_right(guide), own, guide);
    }
#endif
    return own;
}

// A bit for each neighbouring cell that would take an offer from these states.
INLINE uint takers_of(Ranks own, local const RANK* states, local const RANK* guides) {
    uint takers = 0;
    for_neighbours(n) {
        const int3 step = towards(n);
        const Ranks state = load_lanes(states + padded_offset(step));
        const Ranks fall = state - after_offer(own, load_lanes(guides), state,
                                               load_lanes(guides + padded_offset(step)));
#if LANES == 1
        takers |= (uint)(fall != 0) << n;
#else
        takers |= (uint)(step.x != 0 && (step.x < 0 ? fall.s0 : fall.sf) != 0) << n;
        takers |= (uint)(n - step.x != ITSELF && in_any_lane(fall != 0)) << (n - step.x);
#endif
    }
    return takers;
}

// The block of this colour that a group visits. Its volume is the fourth number.
INLINE int4 block_of(int3 group, int3 blocks, int colour) {
    const int layers = CONNECTIVITY == 1 ? blocks.z : divide_up(blocks.z, 2);
    const int volume = group.z / layers;
    group.z -= volume * layers;
    if (CONNECTIVITY == 1) {
        return (int4)(2 * group.x + (group.y + group.z + colour) % 2, group.yz, volume);
    }
    return (int4)(2 * group + (((int3)colour >> (int3)(0, 1, 2)) & 1), volume);
}

KERNEL relax(int4 first_group, global STATE* state, Tile state_tile, global const PIXEL* guide,
             Tile guide_tile, global uint* marks, int colour, int rises) {
    local RANK states[PADDED];
    local RANK guides[PADDED];
    local ushort ring[CELLS];
    local uint waiting[(CELLS + 31) / 32];
    local uint end;
    local uint sides; // a bit for each neighbouring block that would take an offer

    const int3 blocks = (window_of(state_tile, 0).size + BLOCK - 1) / BLOCK;
    const int4 block = block_of(this_group(first_group), blocks, colour);
    global uint* mark =
        marks + MARKS + ((block.w * blocks.z + block.z) * blocks.y + block.y) * blocks.x + block.x;
    if (any(block.xyz >= blocks) || *mark == 0) {
        return;
    }
    const Window flooded = window_of(state_tile, block.w);
    const Window guiding = window_of(guide_tile, block.w);
    const int3 origin = flooded.origin + block.xyz * BLOCK;
    const int3 margin = (int3)(LANES, 1, DEEP);
    const WORD flip = flip_for(rises);

    const Queue queue = {ring, waiting, &end};
    for (int i = this_item(); i < divide_up(CELLS, 32); i += GROUP) {
        waiting[i] = 0;
    }
    if (this_item() == 0) {
        end = sides = 0;
    }
    synchronize_state();
    const int3 extent = min(BLOCK, flooded.size - block.xyz * BLOCK);
    const int cells = (DEEP ? extent.z * HEIGHT : extent.y) * (WIDTH / LANES);
    SOME_AT_ONCE for (int cell = this_item(); cell < cells; cell += GROUP) {
        const int3 at = origin + within_block(cell);
        const Ranks own = read_states(state, flooded, at, flip);
        if (in_any_lane(may_fall(own, read_ranks(guide, guiding, at, flip)))) {
            enqueue(queue, cell);
        }
    }
    synchronize();
    const uint wanted = end == 0 ? 0 : DEEP ? (extent.z + 2) * PLANE : (extent.y + 2) * ROW;
    SOME_AT_ONCE for (uint i = this_item() * LANES; i < wanted; i += GROUP * LANES) {
        const int3 place =
            (int3)((int)(i % ROW), (int)(i % PLANE / ROW), (int)(i / PLANE)) - margin;
        const int3 outside = side_of(place) & 1;
        // Others may be writing the blocks that this one does not touch.
        if (outside.x + outside.y + outside.z <= CONNECTIVITY) {
            store_lanes(local, RANK, read_states(state, flooded, origin + place, flip), states + i);
            store_lanes(local, RANK, read_ranks(guide, guiding, origin + place, flip), guides + i);
        }
    }
    synchronize_state();

    // In each turn, all work-items first read, and then all write.
    uint done = 0;
    uint own_sides = 0;
    for (int turn = 0; done != end && turn < MOST_TURNS; ++turn) {
        const uint count = min(end - done, (uint)GROUP);
        const uint cell = this_item() < count ? ring[(done + this_item()) % CELLS] : 0;
        const int3 place = within_block(cell);
        const int own = padded_offset(place + margin);
        const Ranks old = load_lanes(states + own);
        Ranks lower = old;
        if (this_item() < count) {
            clear_bits(waiting + cell / 32, 1U << cell % 32);
            lower = take_offers(states + own, guides + own);
        }
        const bool falls = in_any_lane(lower < old);
        uint takers = falls ? takers_of(lower, states + own, guides + own) : 0;
        done += count;
        synchronize();
        if (falls) {
            store_lanes(local, RANK, lower, states + own);
            write_states(state, flooded, origin + place, old, lower, flip);
        }
        while (takers != 0) {
            const int n = 31 - clz(takers);
            takers ^= 1U << n;
            const int3 to = place + towards(n) * (int3)(LANES, 1, 1);
            const int3 beyond = side_of(to);
            const int side = ITSELF + 9 * beyond.z + 3 * beyond.y + beyond.x;
            own_sides |= 1U << side;
            if (side == ITSELF) {
                enqueue(queue, ((to.z * HEIGHT + to.y) * WIDTH + to.x) / LANES);
            }
        }
        synchronize_state();
    }

    if (own_sides != 0) {
        set_bits(&sides, own_sides);
    }
    synchronize();
    for (int n = this_item(); n < 27; n += GROUP) {
        const int3 step = towards(n);
        if (n == ITSELF) {
            *mark = done != end;
            atomic_add(marks + VISITED, 1);
            if (done != end) {
                atomic_add(marks + MARKED, 1);
            }
        } else if ((sides >> n & 1) != 0 &&
                   atomic_xchg(mark + (step.z * blocks.y + step.y) * blocks.x + step.x, 1) == 0) {
            atomic_add(marks + MARKED, 1);
        }
    }
}
