// Lowers each pixel's state to what its neighbours offer, until nothing changes. The end does not
// depend on the order, so a group settles one block at a time, and marks the blocks beside it if
// its edge has changed. One launch visits the marked blocks of one colour, of which no two touch.
// A visit reads the block once, and then costs only as much as the pixels that can still change.
//
// RULE      what is offered: one of the four below, which are those of reference::FloodRule
// STATE     the type of the state
// PIXEL     the type of the guide, which never changes
// BLOCK     the size of a block along x, y and z, and VOXELS their product

#include "segmentation/neighbours.cl"

#define LEVELS 0
#define STEPS 1
#define PLATEAUS 2
#define LABELS 3

// States are compared as keys.
#if RULE == LEVELS
typedef WORD Key;
#define as_key(state) rank_of(state, flip)
#define as_state(key) to_pixels(key, flip)
#else
typedef uint Key;
#define as_key(state) ((Key)(state) - (RULE == LABELS))
#define as_state(key) (STATE)((key) + (RULE == LABELS))
#endif

// The scratch memory: how many blocks have been marked and visited, and then each one's mark.
#define MARKED 0
#define VISITED 1
#define MARKS 2

// A block that takes longer marks itself, so that no launch is long.
#define MOST_SWEEPS 64

#if GROUP == 1
#define synchronize_state()
#define count_up(counter) ((counter)++)
#define set_bits(word, bits) ((word) |= (bits))
#else
#define synchronize_state() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define count_up(counter) atomic_inc(&(counter))
#define set_bits(word, bits) atomic_or(&(word), bits)
#endif

KERNEL mark_all(int4 first_group, global uint* marks, int blocks) {
    const int first = this_group(first_group).x * 1024;
    for (int i = first + this_item(); i < min(first + 1024, MARKS + blocks); i += GROUP) {
        marks[i] = i == MARKED ? blocks : i != VISITED;
    }
}

INLINE int3 within_block(uint voxel) {
    return (int3)((int)(voxel % BLOCK.x), (int)(voxel / BLOCK.x % BLOCK.y),
                  (int)(voxel / (BLOCK.x * BLOCK.y)));
}

// The neighbours whose offers a pixel takes, or none if it can no longer change.
INLINE uint donors_of(Key key, global const PIXEL* guide, Window guides, int3 at, WORD flip) {
#if RULE == LEVELS
    return key > rank_of(*guide, flip) ? neighbours_in(guides, at) : 0;
#elif RULE == LABELS
    return key == ~0U && *guide != ITSELF ? neighbours_in(guides, at) & 1U << *guide : 0;
#else
    if (RULE == STEPS ? key <= 1 || key == BARRED : key == 0) {
        return 0;
    }
    const uint present = neighbours_in(guides, at);
    const WORD own = rank_of(*guide, 0);
    uint equal = 0;
    for_neighbours(n, present) {
        equal |= (uint)(rank_of(guide[offset_to(guides, n)], 0) == own) << n;
    }
    return equal;
#endif
}

INLINE Key best_offer(global const STATE* state, Window states, global const PIXEL* guide,
                      uint donors, WORD flip) {
#if RULE == LABELS
    return as_key(state[offset_to(states, *guide)]);
#else
    Key least = (Key)-1;
    for_neighbours(n, donors) {
        least = min(least, as_key(state[offset_to(states, n)]));
    }
#if RULE == LEVELS
    return max(least, rank_of(*guide, flip));
#else
    return RULE == STEPS ? add_sat(least, 1U) : least;
#endif
#endif
}

// Whether `sides` has the neighbour beyond each face that a step crosses.
INLINE bool has_faces_towards(uint sides, int3 step) {
    const int3 faces = ITSELF + step * (int3)(1, 3, 9);
    return all((step == 0) | (((int3)(int)sides >> faces & 1) != 0));
}

KERNEL relax(int4 first_group, global STATE* state, Tile state_tile, global const PIXEL* guide,
             Tile guide_tile, global uint* marks, int colour, int rises) {
    local ushort open[VOXELS];
    local uint donors[VOXELS];
    local Key offers[GROUP == 1 ? 1 : VOXELS];
    local uint opened;
    local uint changed[2];
    local uint sides; // the directions in which some changed pixel has a neighbour in another block

    const int3 size = window_of(state_tile, 0).size;
    const int3 blocks = (size + BLOCK - 1) / BLOCK;
    int3 block = this_group(first_group);
    const int layers = CONNECTIVITY == 1 ? blocks.z : divide_up(blocks.z, 2);
    const int volume = block.z / layers;
    block.z -= volume * layers;
    if (CONNECTIVITY == 1) {
        block.x = 2 * block.x + (block.y + block.z + colour) % 2;
    } else {
        block = 2 * block + (((int3)colour >> (int3)(0, 1, 2)) & 1);
    }
    global uint* mark =
        marks + MARKS + ((volume * blocks.z + block.z) * blocks.y + block.y) * blocks.x + block.x;
    if (any(block >= blocks) || *mark == 0) {
        return;
    }

    const Window states = window_of(state_tile, volume);
    const Window guides = window_of(guide_tile, volume);
    const int3 origin = states.origin + block * BLOCK;
    const int3 extent = min(BLOCK, size - block * BLOCK);
    state += states.start;
    guide += guides.start;
    const WORD flip = flip_for(rises);
    if (this_item() == 0) {
        opened = changed[0] = sides = 0;
    }
    synchronize_state();
#define OPEN(voxel, step)                                                                          \
    const int3 at = origin + (step);                                                               \
    const uint some = donors_of(as_key(state[offset_of(states, at)]),                              \
                                guide + offset_of(guides, at), guides, at, flip);                  \
    if (some != 0) {                                                                               \
        const uint place = count_up(opened);                                                       \
        open[place] = (ushort)(voxel);                                                             \
        donors[place] = some;                                                                      \
    }
#if GROUP == 1
    for (int z = 0; z < extent.z; ++z) {
        for (int y = 0; y < extent.y; ++y) {
            for (int x = 0; x < extent.x; ++x) {
                OPEN((z * BLOCK.y + y) * BLOCK.x + x, (int3)(x, y, z))
            }
        }
    }
#else
    for (int voxel = this_item(); voxel < VOXELS; voxel += GROUP) {
        if (all(within_block(voxel) < extent)) {
            OPEN(voxel, within_block(voxel))
        }
    }
#endif
    synchronize();

    Window own_block = states;
    own_block.origin = origin;
    own_block.size = BLOCK;
    const int count = opened;
    uint own_sides = 0;
    bool busy = count > 0;
    for (int sweep = 0; busy && sweep < MOST_SWEEPS; ++sweep) {
        // One work-item sweeps to and fro. Several first all read, and then all write.
        uint lowered = 0;
        for (int i = this_item(); i < count; i += GROUP) {
            const int place = GROUP == 1 && sweep % 2 == 1 ? count - 1 - i : i;
            const int3 at = origin + within_block(open[place]);
            global STATE* own = state + offset_of(states, at);
            const Key offer =
                best_offer(own, states, guide + offset_of(guides, at), donors[place], flip);
            if (offer < as_key(*own)) {
                own_sides |= ~neighbours_in(own_block, at);
#if GROUP == 1
                *own = as_state(offer);
                lowered = 1;
#else
                offers[i] = offer;
                lowered |= 1U << (i / GROUP);
#endif
            }
        }
#if GROUP == 1
        busy = lowered != 0;
#else
        synchronize_state();
        if (lowered != 0) {
            atomic_or(changed + sweep % 2, 1);
        }
        if (this_item() == 0) {
            changed[1 - sweep % 2] = 0;
        }
        for (int i = this_item(); lowered != 0; i += GROUP, lowered >>= 1) {
            if ((lowered & 1) != 0) {
                state[offset_of(states, origin + within_block(open[i]))] = as_state(offers[i]);
            }
        }
        synchronize_state();
        busy = changed[sweep % 2] != 0;
#endif
    }

    if (own_sides != 0) {
        set_bits(sides, own_sides);
    }
    synchronize();
    for (int n = this_item(); n < 27; n += GROUP) {
        const int3 step = towards(n);
        if (n == ITSELF) {
            *mark = busy;
            atomic_add(marks + VISITED, 1);
            if (busy) {
                atomic_add(marks + MARKED, 1);
            }
        } else if (touches(n) && all((block + step >= 0) & (block + step < blocks)) &&
                   has_faces_towards(sides, step) &&
                   atomic_xchg(mark + (step.z * blocks.y + step.y) * blocks.x + step.x, 1) == 0) {
            atomic_add(marks + MARKED, 1);
        }
    }
}
