// Adds up the sums from which the host computes each object's size, shape and brightness. The sums
// of one label form a *record*, whose layout reference/records.hpp describes.
//
// A work-item walks along lines, and adds up the pixels of one label in registers. When it meets
// another label, it adds those sums to its group's hash table in local memory. In the end, each
// group adds its table to that of the whole tile. All sums are whole numbers, so the order of
// adding changes no bit. Every pixel costs one load, and a labelled pixel costs one more for each
// further input.
//
// LABEL, PIXEL        the types of the labels and of the intensities
// WORDS               how many words a record has
// BOX, EXTREMES, COUNT, CENTROID, MOMENTS, STROKES, SUM, SQUARES
//                     the word at which each field of a record starts, or 0 if the record lacks it
// SLOTS               how many records fit in local memory
// BLOCK               how many pixels a group takes along x, y and z; a line has at most 64

#include "common/sharing.cl"
#include "common/tile.cl"
#include "statistics/terms.cl"

// Neighbours in a group take neighbouring columns. A work-item that is alone takes rows.
#define ALONG (GROUP == 1 ? (int3)(1, 0, 0) : (int3)(0, 1, 0))
#define KEY_WORDS (PIXEL_BITS > 32 ? 2 : 1)

// The table's first record is for no label. Its first word says that the table was too small.
#define FULL 0

#if GROUP == 1
INLINE uint plain_add(local uint* word, uint value) {
    *word += value;
    return *word - value;
}
INLINE uint plain_cmpxchg(local uint* word, uint expected, uint value) {
    const uint old = *word;
    *word = old == expected ? value : old;
    return old;
}
#define plain_max(word, value) (*(word) = max(*(word), value))
#define IN_GROUP plain
#else
#define IN_GROUP atomic
#endif

// The sums of a record are one long number, since no field ever carries into the next.
#define add_record(HOW, to, from)                                                                  \
    UNROLL for (int i = 1; i < COUNT; ++i) {                                                       \
        if ((from)[i] != 0) {                                                                      \
            JOIN(HOW, _max)((to) + i, (from)[i]);                                                  \
        }                                                                                          \
    }                                                                                              \
    uint carry = 0;                                                                                \
    UNROLL for (int i = COUNT; i < WORDS; ++i) {                                                   \
        const uint value = (from)[i] + carry;                                                      \
        carry = value < carry || (value != 0 && JOIN(HOW, _add)((to) + i, value) > ~value);        \
    }

INLINE uint scatter(uint label, uint slots) {
    return mul_hi(label * 0x9e3779b1U, slots);
}

// `size` is the number of records, and whether every label has the one of its own number.
// Returns the first if there is no room.
INLINE global uint* record_for(global uint* table, uint2 size, uint label) {
    if (size.y != 0) {
        atomic_max(table + (size_t)label * WORDS, label);
        return table + (size_t)label * WORDS;
    }
    uint slot = scatter(label, size.x - 1);
    for (int tries = 0; tries < 64; ++tries) {
        global uint* record = table + (size_t)(slot + 1) * WORDS;
        const uint owner = atomic_cmpxchg(record, 0, label);
        if (owner == 0 || owner == label) {
            return record;
        }
        slot = slot + 2 < size.x ? slot + 1 : 0;
    }
    atomic_or(table + FULL, 1);
    return table;
}

KERNEL clear(int4 first_group, global uint* table, long words) {
    const long first = this_group(first_group).x * 4096L;
    for (long i = first + this_item(); i < min(first + 4096, words); i += GROUP) {
        table[i] = 0;
    }
}

// Pixels of one label on one line.
typedef struct {
    uint label;
    uint count;
    uint2 ends;   // the first and last place on the line
    uint2 places; // the sums of the places, and of their squares
    uint strokes; // a count in each byte
    WORD least;
    WORD most;
    ulong sum[2];
    ulong squares[3];
} Stretch;

// Mesa 22.3 crashes on an initialiser for this struct.
INLINE void begin_stretch(Stretch* own, uint label, uint place) {
    own->label = label;
    own->count = own->strokes = 0;
    own->ends = place;
    own->places = 0;
    own->least = NOTHING;
    own->most = 0;
    own->sum[0] = own->sum[1] = own->squares[0] = own->squares[1] = own->squares[2] = 0;
}

INLINE void put(uint* record, int field, int end, ulong value) {
    UNROLL for (int i = 0; i < 2; ++i) {
        if (field + i < end) {
            record[field + i] = (uint)(value >> 32 * i);
        }
    }
}

// `start` is where the line starts.
INLINE void write_record(const Stretch* own, int3 start, uint* record) {
    UNROLL for (int i = 0; i < WORDS; ++i) {
        record[i] = 0;
    }
    record[COUNT] = own->count;
    const uint origin[3] = {start.z, start.y, start.x};
    const uint along[3] = {ALONG.z, ALONG.y, ALONG.x};
    int pair = 0;
    UNROLL for (int a = 0; a < 3; ++a) {
        const ulong sum = (ulong)origin[a] * own->count + along[a] * own->places.x;
#if BOX
        record[BOX + 2 * a] = ~(origin[a] + along[a] * own->ends.x);
        record[BOX + 2 * a + 1] = origin[a] + along[a] * own->ends.y;
#endif
#if CENTROID
        put(record, CENTROID + 3 * a, WORDS, sum);
#endif
#if MOMENTS
        UNROLL for (int b = a; b < 3; ++b) {
            put(record, MOMENTS + 4 * pair++, WORDS,
                sum * origin[b] +
                    along[b] * ((ulong)origin[a] * own->places.x + along[a] * own->places.y));
        }
#endif
#if STROKES
        record[STROKES + 2 * a] = own->strokes >> 8 * (a + 1) & 255;
#endif
    }
#if EXTREMES
    // Of a wide key, only the high word: see refine().
    record[EXTREMES + KEY_WORDS - 1] = ~(uint)(own->least >> (KEY_WORDS - 1) * 32);
    record[EXTREMES + 2 * KEY_WORDS - 1] = (uint)(own->most >> (KEY_WORDS - 1) * 32);
#endif
#if SUM
    UNROLL for (int i = 0; i < 2; ++i) {
        put(record, SUM + 2 * i, SQUARES, own->sum[i]);
    }
    UNROLL for (int i = 0; i < 3; ++i) {
        put(record, SQUARES + 2 * i, WORDS, own->squares[i]);
    }
#endif
}

INLINE void hand_in(const Stretch* own, int3 start, local uint* nearby, global uint* table,
                    uint2 size) {
    uint record[WORDS];
    write_record(own, start, record);
    int slot = -1;
    for (uint tries = 0; tries < 4 && slot < 0; ++tries) {
        const uint place = (scatter(own->label, SLOTS) + tries) % SLOTS * WORDS;
        const uint owner = JOIN(IN_GROUP, _cmpxchg)(nearby + place, 0, own->label);
        slot = owner == 0 || owner == own->label ? (int)place : -1;
    }
    if (slot >= 0) {
        add_record(IN_GROUP, nearby + slot, record)
    } else {
        global uint* shared = record_for(table, size, own->label);
        add_record(atomic, shared, record)
    }
}

KERNEL measure(int4 first_group, global const LABEL* labels, Tile label_tile,
               global const PIXEL* intensities, Tile intensity_tile, global const uchar* strokes,
               Tile stroke_tile, global uint* table, uint2 size, int exponent) {
    local uint nearby[SLOTS * WORDS];
    for (int i = this_item(); i < SLOTS * WORDS; i += GROUP) {
        nearby[i] = 0;
    }
    synchronize();

    const Block block = this_block(first_group, label_tile, BLOCK);
    const Window named = window_of(label_tile, 0);
    const Window lit = window_of(intensity_tile, 0);
    const Window drawn = window_of(stroke_tile, 0);
    const int length = GROUP == 1 ? block.size.x : block.size.y;
    const int lines = GROUP == 1 ? block.size.y : this_item() < block.size.x;
    for (int line = 0; line < lines * block.size.z; ++line) {
        const int3 start = block.origin + (int3)(this_item(), line % lines, line / lines);
        global const LABEL* label = labels + named.start + offset_of(named, start);
        const Offset stride = offset_of(named, named.origin + ALONG);
        Stretch own;
        begin_stretch(&own, 0, 0);
        uint next = (uint)label[0];
        for (int i = 0; i <= length; ++i) {
            const uint now = next;
            next = i + 1 < length ? (uint)label[(i + 1) * stride] : 0;
            if (now == 0 && i < length) {
                continue;
            }
            if (now != own.label) {
                if (own.label != 0) {
                    hand_in(&own, start, nearby, table, size);
                }
                begin_stretch(&own, now, i);
            }
            if (now == 0) {
                break;
            }
            const int3 at = start + ALONG * i;
            ++own.count;
            own.ends.y = i;
            own.places += (uint2)(i, i * i);
            if (STROKES) {
                own.strokes += 1U << 8 * strokes[drawn.start + offset_of(drawn, at)];
            }
            if (EXTREMES) {
                const PIXEL pixel = intensities[lit.start + offset_of(lit, at)];
                own.least = min(own.least, key_of(pixel));
                own.most = max(own.most, key_of(pixel));
                if (SUM && is_finite(key_of(pixel))) {
                    add_term(own.sum, own.squares, term_of(pixel, exponent));
                }
            }
        }
    }

    synchronize();
    for (int slot = this_item(); slot < SLOTS; slot += GROUP) {
        local const uint* record = nearby + slot * WORDS;
        if (record[0] != 0) {
            global uint* shared = record_for(table, size, record[0]);
            add_record(atomic, shared, record)
        }
    }
}

#if EXTREMES && KEY_WORDS == 2

// There are no atomics for 64 bits. So the low word of an extreme is found afterwards, among the
// pixels that have its high word.
KERNEL refine(int4 first_group, global const LABEL* labels, Tile label_tile,
              global const PIXEL* intensities, Tile intensity_tile, global uint* table,
              uint2 size) {
    const Block block = this_block(first_group, label_tile, BLOCK);
    const Window named = window_of(label_tile, 0);
    const Window lit = window_of(intensity_tile, 0);
    uint known = 0;
    global uint* extremes = table;
    for (int row = 0; row < block.size.z * block.size.y; ++row) {
        for (int x = this_item(); x < block.size.x; x += GROUP) {
            const int3 at = block.origin + (int3)(x, row % block.size.y, row / block.size.y);
            const uint label = (uint)labels[named.start + offset_of(named, at)];
            if (label == 0) {
                continue;
            }
            if (label != known) {
                known = label;
                extremes = record_for(table, size, label) + EXTREMES;
            }
            const ulong key = key_of(intensities[lit.start + offset_of(lit, at)]);
            UNROLL for (int i = 0; i < 4; i += 2) {
                const ulong wanted = i == 0 ? ~key : key;
                if (wanted >> 32 == extremes[i + 1] && (uint)wanted > peek(extremes + i)) {
                    atomic_max(extremes + i, (uint)wanted);
                }
            }
        }
    }
}

#endif
