// Records which parts of a volume belong to one object, in a union-find forest that all work-items
// change at once.
//
// Each row is cut into *words* of 32 pixels. A *run* is a stretch of equal pixels within one word,
// and the runs are the nodes of the forest. A run's id is 32 times the number of its word, plus its
// place among that word's runs, so ids rise in z, y, x order. When two trees join, the root with
// the higher id is hooked to the lower. The root of an object is therefore its first run. No
// work-item ever waits for another: one that loses a race has learnt of a lower ancestor, and goes
// on from there.
//
// WORDS   how many words one work-item takes; the GROUP * WORDS words of a group are a *chunk*

#include "common/sharing.cl"
#include "common/tile.cl"

#define CHUNK (GROUP * WORDS)
// The parent of a root. Once objects are numbered, the other bits count the roots before it in
// its chunk.
#define ROOT 0x80000000U

typedef struct {
    global uint* bits;    // for each word, the pixels that belong to objects
    global uint* starts;  // and the first pixel of each run
    global uint* before;  // for each chunk, the roots in earlier ones
    global uint* parents; // of every word's first run, then of every second, and so on
    uint words;
} Forest;

// `layout` is the number of words, and the size of a volume's forest.
INLINE Forest forest_of(global uint* scratch, long2 layout, int volume) {
    Forest forest;
    forest.words = (uint)layout.s0;
    forest.bits = scratch + volume * layout.s1;
    forest.starts = forest.bits + forest.words;
    forest.before = forest.starts + forest.words;
    forest.parents = forest.before + divide_up(forest.words, CHUNK);
    return forest;
}

// Word 0 has no pixels. This is the first pixel of any other, counted from the window's origin.
INLINE int3 place_of(uint word, int3 size) {
    const uint across = divide_up(size.x, 32);
    const uint row = (word - 1) / across;
    const uint plane = row / (uint)size.y;
    return (int3)((int)(word - 1 - row * across) * 32, (int)(row - plane * size.y), (int)plane);
}

INLINE int lowest_bit(uint bits) {
    return 31 - (int)clz(bits & -bits);
}

// The pixels of a run from this one on.
INLINE uint run_from(int bit, uint bits, uint starts) {
    const uint ones = (bits & ~starts) | 1U << bit;
    return (ones ^ (ones + (1U << bit))) & ones;
}

INLINE uint run_at(uint word, int bit, uint starts) {
    return 32 * word + popcount(starts << (31 - bit)) - 1;
}

INLINE global uint* parent_of(Forest forest, uint run) {
    return forest.parents + (run % 32 * forest.words + run / 32);
}

// Points each run on the way at its grandparent, which keeps later ways short.
INLINE uint find(Forest forest, uint run) {
    uint parent = peek(parent_of(forest, run));
    while (parent < ROOT) {
        const uint next = peek(parent_of(forest, parent));
        if (next < ROOT) {
            poke(parent_of(forest, run), next);
        }
        run = parent;
        parent = next;
    }
    return run;
}

// Returns an ancestor of both.
INLINE uint unite(Forest forest, uint a, uint b) {
    a = find(forest, a);
    b = find(forest, b);
    while (a != b) {
        const uint later = max(a, b);
        b = min(a, b);
        const uint parent = atomic_cmpxchg(parent_of(forest, later), ROOT, b);
        a = parent == ROOT ? b : find(forest, parent);
    }
    return a;
}
