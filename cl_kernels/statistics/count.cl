// Makes a histogram of a volume. Each pixel costs one load, and one increment in local memory.
//
// Each group counts in *slots* of its own, and adds them to the totals when it is done. There may
// be more bins than slots. Bin b can then use only slot b % SLOTS, and the first bin to ask for a
// slot keeps it. Other bins are counted straight into the totals, which is slower. Common values
// tend to come first, so they get the slots wherever they lie in the range.
//
// SLOTS      how many slots a group has; a power of two
// CROWDED    whether there may be more bins than slots
// BY_EDGES   whether a table gives the first key of each bin; otherwise each bin has 2^shift keys
// BY_VALUE   whether every value of the type has its own bin, which spares a CPU a quarter of its
//            time

#include "statistics/pieces.cl"

// The totals start with the range of the bins that are not empty, so that the host reads no others.
// Both words only grow from 0: the first is the lowest bin inverted, and the second is one beyond
// the highest.
#define HEADER 2

// The upper bits of a crowded slot name its owner, and are 0 while it has none.
#define COUNT_BITS 22
#define owner_of(bin) ((bin) / SLOTS + 1)

#if GROUP == 1
#define increment(slot) ((*(slot))++)
#define decrement(slot) ((*(slot))--)
#define claim(slot, word) (*(slot) == 0 && (*(slot) = (word)) != 0)
#else
#define increment(slot) atomic_inc(slot)
#define decrement(slot) atomic_dec(slot)
#define claim(slot, word) (atomic_cmpxchg(slot, 0, word) == 0)
#endif

INLINE void add_to_totals(global uint* totals, uint2* range, uint bin, uint count) {
    atomic_add(totals + HEADER + bin, count);
    *range = max(*range, (uint2)(~bin, bin + 1));
}

INLINE void count_one(local uint* slots, global uint* totals, uint2* range, uint bin) {
#if CROWDED
    local uint* slot = slots + bin % SLOTS;
    const uint owner = increment(slot) >> COUNT_BITS;
    if (owner != owner_of(bin)) {
        decrement(slot);
        if (owner != 0 || !claim(slot, owner_of(bin) << COUNT_BITS | 1)) {
            add_to_totals(totals, range, bin, 1);
        }
    }
#else
    increment(slots + bin);
#endif
}

#if BY_EDGES

#if PIXEL_IS_FLOAT
typedef PIXEL Distance;
#define distance_between(first, key) (pixel_of((WORD)(key)) - pixel_of((WORD)(first)))
#else
typedef float Distance;
#define distance_between(first, key) ((float)((WORD)(key) - (WORD)(first)))
#endif

// The edges are evenly spaced but for rounding, so a guess is nearly always right.
INLINE uint find_bin(global const ulong* edges, uint bins, WORD key, Distance guess) {
    uint bin = min(convert_uint_sat(guess), bins - 1);
    if (key >= edges[bin] && (bin + 1 == bins || key < edges[bin + 1])) {
        return bin;
    }
    bin = 0;
    for (uint left = bins; left > 1; left -= left / 2) {
        bin += key >= edges[bin + left / 2] ? left / 2 : 0;
    }
    return bin;
}

#define BINS global const ulong* edges
#define bin_of(key) find_bin(edges, bins, key, distance_between(first, key) * density)

#else

#define BINS int shift
#define bin_of(key) ((uint)(BY_VALUE ? key : (key - first) >> shift))

#endif

KERNEL clear(int4 first_group, global uint* totals, int bins) {
    const int start = this_group(first_group).x * PIECE;
    for (int i = start + this_item(); i < min(start + PIECE, HEADER + bins); i += GROUP) {
        totals[i] = 0;
    }
}

// Only the keys from keys.x to keys.y are counted.
KERNEL count(int4 first_group, int groups, global const PIXEL* input, long4 size, long4 place,
             global uint* totals, int bins, ulong2 keys, BINS) {
    local uint slots[SLOTS];
    const int used = min(bins, SLOTS);
    for (int i = this_item(); i < used; i += GROUP) {
        slots[i] = 0;
    }
    synchronize();

    const WORD first = (WORD)keys.x;
    const WORD span = (WORD)(keys.y - keys.x);
#if BY_EDGES
    const Distance density = (bins - 1) / distance_between(first, edges[bins - 1]);
#endif
    uint2 range = 0;
#define COUNT(index, pixel)                                                                        \
    const WORD key = key_of(pixel);                                                                \
    if (BY_VALUE || key - first <= span) {                                                         \
        count_one(slots, totals, &range, bin_of(key));                                             \
    }
    visit_share(first_group, groups, input, size, place, COUNT);
    synchronize();

    for (int i = this_item(); i < used; i += GROUP) {
        const uint slot = slots[i];
        if (slot != 0) {
            const uint round = CROWDED ? (slot >> COUNT_BITS) - 1 : 0;
            add_to_totals(totals, &range, round * SLOTS + i, slot % (1 << COUNT_BITS));
        }
    }

    // The group agrees on its range first, since all groups meet at the header.
    synchronize();
    if (this_item() == 0) {
        slots[0] = slots[1] = 0;
    }
    synchronize();
    atomic_max(slots, range.x);
    atomic_max(slots + 1, range.y);
    synchronize();
    if (this_item() == 0) {
        atomic_max(totals, slots[0]);
        atomic_max(totals + 1, slots[1]);
    }
}
