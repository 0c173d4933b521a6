// Numbers the connected objects of a volume, in five launches. `pack` finds the runs of equal
// pixels, and `join` unites those that touch (see forest.cl). `count` and `add_up` number the roots
// in order, and `paint` writes each pixel's label. Each pixel is read once and written once. All
// other work is on runs, so it costs little unless the image is noise.
//
// PIXEL          an unsigned integer as wide as a pixel
// SIGN_OF_ZERO   the bit that is set in -0 if pixels are floats, and otherwise 0
// CONNECTIVITY   along how many axes two pixels may differ and still touch. If it is 0, the
//                argument `links` has a bit for each earlier pixel of a 3x3x3 cube that touches
//                its middle, in z, y, x order.
// HOLES          whether to label the zeros instead. Label 1 then stands for all that reaches the
//                image's border, and is reserved even if nothing does.
// OUTPUT         the type of the result

#include "segmentation/forest.cl"

typedef VECTOR(PIXEL) Pixels; // LANES is 16.

#define for_own_words(word)                                                                        \
    for (uint word = this_group(first_group).x * CHUNK + this_item(),                              \
              end_of_chunk = min(word + CHUNK, forest.words);                                      \
         word < end_of_chunk; word += GROUP)

// Otherwise each pixel is a run of its own.
#define joins_along_x(links) (CONNECTIVITY > 0 || ((links) >> 12 & 1) != 0)

// A bit for each lane in which a comparison holds.
#define bits_where(comparison) gather_bits(convert_char16(comparison))
INLINE uint gather_bits(char16 flags) {
    const uint4 nibbles = (as_uint4(flags) & 0x08040201U) * 0x01010101U >> 24;
    return nibbles.x | nibbles.y << 4 | nibbles.z << 8 | nibbles.w << 12;
}

INLINE Pixels read_pixels(global const PIXEL* pixels, int count) {
    if (count >= 16) {
        // A GPU reads a vector in one piece only if it knows it to be aligned.
        const bool aligned = GROUP > 1 && (size_t)pixels % sizeof(Pixels) == 0;
        return aligned ? *(global const Pixels*)pixels : vload16(0, pixels);
    }
    PIXEL some[16];
    UNROLL for (int i = 0; i < 16; ++i) {
        some[i] = i < count ? pixels[i] : HOLES;
    }
    return vload16(0, some);
}

KERNEL pack(int4 first_group, global const PIXEL* input, Tile input_tile, global uint* scratch,
            long2 layout, uint links) {
    const int volume = this_group(first_group).z;
    const Window from = window_of(input_tile, volume);
    const Forest forest = forest_of(scratch, layout, volume);
    for_own_words(word) {
        const int3 at = place_of(max(word, 1U), from.size);
        uint bits = 0;
        uint starts = HOLES && word == 0;
        if (word > 0) {
            global const PIXEL* pixels = input + from.start + offset_of(from, from.origin + at);
            const Pixels a = read_pixels(pixels, from.size.x - at.x);
            const Pixels b = read_pixels(pixels + 16, from.size.x - at.x - 16);
            const Pixels size = (PIXEL)~SIGN_OF_ZERO;
            bits = bits_where((a & size) != (Pixels)0) | bits_where((b & size) != (Pixels)0) << 16;
            if (HOLES) {
                bits = ~bits;
                starts = bits & ~(bits << 1);
            } else if (!joins_along_x(links)) {
                starts = bits;
            } else if (bits != 0) {
                starts = bits & (1 | bits_where(a != (Pixels)(a.s0, a.lo, a.s89ab, a.scde)) |
                                 bits_where(b != (Pixels)(a.sf, b.lo, b.s89ab, b.scde)) << 16);
            }
        }
        forest.bits[word] = bits;
        forest.starts[word] = starts;
        for (uint run = 32 * word; starts != 0; starts &= starts - 1) {
            *parent_of(forest, run++) = ROOT;
        }
    }
}

// A run that is being joined to those before it.
typedef struct {
    uint ancestor;
    PIXEL value;
    bool goes_left; // whether it goes on in the word before
    bool has_left;  // whether its row has such a word
    bool has_right;
} Joining;

// Whether pixel `x` of a word, which may be -1 or 32, is of the run's value.
#define is_alike(own, pixels, x) (HOLES || (pixels)[x] == (own)->value)

// Joins the pixels `some` of a run to an earlier row, whose `word` and `pixels` lie beside its own.
// A link is skipped where the links of earlier pixels imply it. Returns the runs that it met.
INLINE uint join_row(Forest forest, Joining* own, uint some, uint word, global const PIXEL* pixels,
                     bool diagonally) {
    const uint bits = some != 0 ? forest.bits[word] : 0;
    const bool looks_left = own->goes_left || (diagonally && (some & 1) != 0 && own->has_left);
    const bool meets_left =
        some != 0 && looks_left && forest.bits[word - 1] >> 31 != 0 && is_alike(own, pixels, -1);
    uint met = 0;
    for (uint rest = bits & (diagonally ? some | some << 1 | some >> 1 : some); rest != 0;) {
        const uint starts = forest.starts[word];
        const int bit = lowest_bit(rest);
        const uint run = run_from(bit, bits, starts);
        if (is_alike(own, pixels, bit)) {
            met |= run;
            if (bit > 0 || !own->goes_left || !meets_left) {
                own->ancestor = unite(forest, own->ancestor, run_at(word, bit, starts));
            }
        }
        rest &= ~run;
    }
    if (meets_left && !own->goes_left && (met & 1) == 0) {
        own->ancestor = unite(forest, own->ancestor, run_at(word - 1, 31, forest.starts[word - 1]));
    }
    if (diagonally && (some & ~met) >> 31 != 0 && own->has_right &&
        (forest.bits[word + 1] & 1) != 0 && is_alike(own, pixels, 32)) {
        own->ancestor = unite(forest, own->ancestor, 32 * (word + 1));
    }
    return met;
}

// As join_row(), but for any links, so none is implied by others. The lowest three bits of `links`
// say whether a pixel touches that row one pixel to its left, straight across, and to its right.
INLINE void join_linked(Forest forest, Joining* own, uint run, uint word,
                        global const PIXEL* pixels, uint links) {
    const uint leftwards = (links & 1) != 0 ? run : 0;
    const uint straight = (links & 2) != 0 ? run : 0;
    const uint rightwards = (links & 4) != 0 ? run : 0;
    const uint bits = forest.bits[word];
    const uint starts = forest.starts[word];
    for (uint rest = bits & (leftwards >> 1 | straight | rightwards << 1); rest != 0;) {
        const int bit = lowest_bit(rest);
        if (is_alike(own, pixels, bit)) {
            own->ancestor = unite(forest, own->ancestor, run_at(word, bit, starts));
        }
        rest &= ~run_from(bit, bits, starts);
    }
    if ((leftwards & 1) != 0 && own->has_left && forest.bits[word - 1] >> 31 != 0 &&
        is_alike(own, pixels, -1)) {
        own->ancestor = unite(forest, own->ancestor, run_at(word - 1, 31, forest.starts[word - 1]));
    }
    if (rightwards >> 31 != 0 && own->has_right && (forest.bits[word + 1] & 1) != 0 &&
        is_alike(own, pixels, 32)) {
        own->ancestor = unite(forest, own->ancestor, 32 * (word + 1));
    }
}

// An axis of length 1 has no border, unless all have.
INLINE bool reaches_border(Window window, int3 at, uint run) {
    const int3 first = window.origin + at + (int3)(lowest_bit(run), 0, 0);
    const int3 last = window.origin + at + (int3)(31 - (int)clz(run), 0, 0);
    return any(((first == 0) | (last == window.whole - 1)) & (window.whole > 1)) ||
           all(window.whole == 1);
}

KERNEL join(int4 first_group, global const PIXEL* input, Tile input_tile, global uint* scratch,
            long2 layout, uint links) {
    const int volume = this_group(first_group).z;
    const Window from = window_of(input_tile, volume);
    const Forest forest = forest_of(scratch, layout, volume);
    const uint across = divide_up(from.size.x, 32);
    for_own_words(word) {
        const uint bits = forest.bits[word];
        if (bits == 0) {
            continue;
        }
        const uint starts = forest.starts[word];
        const int3 at = place_of(word, from.size);
        global const PIXEL* pixels = input + from.start + offset_of(from, from.origin + at);
        for (uint rest = starts, id = 32 * word; rest != 0; rest &= rest - 1, ++id) {
            const int bit = lowest_bit(rest);
            const uint run = run_from(bit, bits, starts);
            Joining own = {id, HOLES ? 0 : pixels[bit], false, at.x > 0, at.x + 32 < from.size.x};
            own.goes_left = joins_along_x(links) && bit == 0 && own.has_left &&
                            forest.bits[word - 1] >> 31 != 0 && is_alike(&own, pixels, -1);
            if (own.goes_left) {
                own.ancestor = unite(forest, id, run_at(word - 1, 31, forest.starts[word - 1]));
            }
#if CONNECTIVITY == 0
            UNROLL_BY(1) for (int row = 0; row < 4; ++row) {
                const int dz = row / 3 - 1;
                const int dy = row % 3 - 1;
                const uint some = links >> 3 * row & 7;
                if (some != 0 && at.z + dz >= 0 && at.y + dy >= 0 && at.y + dy < from.size.y) {
                    join_linked(forest, &own, run, word + (dz * from.size.y + dy) * across,
                                pixels + (dz * from.plane_stride + dy * from.row_stride), some);
                }
            }
#else
#define JOIN_ROW(dz, dy, some)                                                                     \
    join_row(forest, &own, some, word + ((dz)*from.size.y + (dy)) * across,                        \
             pixels + ((dz)*from.plane_stride + (dy)*from.row_stride),                             \
             CONNECTIVITY > abs(dz) + abs(dy))
            // A pixel that has its like in the plane before reaches through that one all that
            // they both touch.
            const uint alone = at.z > 0 ? run & ~JOIN_ROW(-1, 0, run) : run;
            if (at.y > 0) {
                JOIN_ROW(0, -1, CONNECTIVITY == 3 ? alone : run);
            }
            if (CONNECTIVITY > 1 && at.z > 0 && at.y > 0) {
                JOIN_ROW(-1, -1, alone);
            }
            if (CONNECTIVITY > 1 && at.z > 0 && at.y + 1 < from.size.y) {
                JOIN_ROW(-1, 1, alone);
            }
#endif
            if (HOLES && reaches_border(from, at, run)) {
                unite(forest, own.ancestor, 0);
            }
            // Runs that were hooked at the same time form a chain, which they shorten together.
            if (GROUP > 1) {
                find(forest, id);
            }
        }
    }
}

// The sum of the values of all work-items up to this one, which is also left in `sums`.
INLINE uint running_sum(local uint* sums, uint value) {
    const int item = this_item();
    sums[item] = value;
    for (int step = 1; step < GROUP; step *= 2) {
        synchronize();
        value += item >= step ? sums[item - step] : 0;
        synchronize();
        sums[item] = value;
    }
    return value;
}

// Numbers the roots of each chunk. A work-item has one word, or else a group has one work-item.
KERNEL count(int4 first_group, global uint* scratch, long2 layout) {
    local uint sums[GROUP];
    const Forest forest = forest_of(scratch, layout, this_group(first_group).z);
    uint roots = 0;
    for_own_words(word) {
        for (uint run = 32 * word, end = run + popcount(forest.starts[word]); run < end; ++run) {
            const uint root = find(forest, run);
            if (GROUP == 1 && root == run) {
                poke(parent_of(forest, run), ROOT | roots);
            } else if (root != run) {
                poke(parent_of(forest, run), root);
            }
            roots += root == run;
        }
    }
    const uint so_far = running_sum(sums, roots);
    if (GROUP > 1) {
        uint run = 32 * (this_group(first_group).x * CHUNK + this_item());
        for (uint number = so_far - roots; number < so_far; ++run) {
            if (peek(parent_of(forest, run)) == ROOT) {
                poke(parent_of(forest, run), ROOT | number++);
            }
        }
    }
    if (this_item() == GROUP - 1) {
        forest.before[this_group(first_group).x] = so_far;
    }
}

// Turns the chunks' counts into the counts before them, in one group.
KERNEL add_up(int4 first_group, global uint* scratch, long2 layout) {
    local uint sums[GROUP];
    const Forest forest = forest_of(scratch, layout, this_group(first_group).z);
    const int chunks = divide_up(forest.words, CHUNK);
    const int first = this_item() * divide_up(chunks, GROUP);
    const int end = min(first + divide_up(chunks, GROUP), chunks);
    uint own = 0;
    for (int chunk = first; chunk < end; ++chunk) {
        own += forest.before[chunk];
    }
    uint so_far = running_sum(sums, own) - own;
    for (int chunk = first; chunk < end; ++chunk) {
        const uint roots = forest.before[chunk];
        forest.before[chunk] = so_far;
        so_far += roots;
    }
}

// What `paint` writes for an object's number, or for 0: the table's entry if there is a table.
// Otherwise a mask gets 1 except for the first object, and labels get the number itself.
#define value_for(number)                                                                          \
    (OUTPUT)(has_table ? table[number] : OUTPUT_BITS == 8 ? (number) != 1 : (number))

INLINE uint number_of(Forest forest, uint run) {
    const uint root = find(forest, run);
    return forest.before[root / 32 / CHUNK] + (peek(parent_of(forest, root)) - ROOT) + 1;
}

// Which pixels of a word, whose first is `at`, the window holds.
INLINE uint wanted_by(Window window, int3 at) {
    at -= window.origin;
    const int2 ends = clamp((int2)(0, window.size.x) - at.x, (int2)0, (int2)32);
    const bool holds_row = all((at.yz >= 0) & (at.yz < window.size.yz));
    return holds_row ? (uint)((1UL << ends.y) - (1UL << ends.x)) : 0;
}

// Writes the part of the input's window that the output holds.
KERNEL paint(int4 first_group, global const PIXEL* input, Tile input_tile, global uint* scratch,
             long2 layout, global OUTPUT* output, Tile output_tile, global const uint* table,
             int has_table) {
    const int volume = this_group(first_group).z;
    const Window from = window_of(input_tile, volume);
    const Window to = window_of(output_tile, volume);
    const Forest forest = forest_of(scratch, layout, volume);
    const OUTPUT nothing = value_for(0);
    output += to.start;
#if GROUP == 1
    for_own_words(word) {
        const int3 at = from.origin + place_of(max(word, 1U), from.size);
        const uint wanted = word > 0 ? wanted_by(to, at) : 0;
        if (wanted == 0) {
            continue;
        }
        const uint16 lanes = (uint16)1
                             << (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
        uint16 low = nothing;
        uint16 high = nothing;
        const uint starts = forest.starts[word];
        for (uint rest = starts, id = 32 * word; rest != 0; rest &= rest - 1, ++id) {
            const uint run = run_from(lowest_bit(rest), forest.bits[word], starts);
            const uint16 value = value_for(number_of(forest, id));
            low = (lanes & run) != 0 ? value : low;
            high = (lanes & run >> 16) != 0 ? value : high;
        }
        global OUTPUT* pixels = output + offset_of(to, at);
        if (wanted == ~0U) {
            store_lanes(global, OUTPUT, VECTOR(JOIN(convert_, OUTPUT))(low), pixels);
            store_lanes(global, OUTPUT, VECTOR(JOIN(convert_, OUTPUT))(high), pixels + 16);
            continue;
        }
        uint values[32];
        vstore16(low, 0, values);
        vstore16(high, 1, values);
        for (uint rest = wanted; rest != 0; rest &= rest - 1) {
            pixels[lowest_bit(rest)] = (OUTPUT)values[lowest_bit(rest)];
        }
    }
#else
    // Each work-item looks up the first runs of a word. Then 32 of them write a word together.
#define KNOWN 4
    local OUTPUT values[KNOWN][GROUP];
    local uint4 words[GROUP]; // what is wanted, the bits, the starts
    local Offset offsets[GROUP];
    const uint first = this_group(first_group).x * CHUNK;
    const uint own = first + this_item();
    const int3 at = from.origin + place_of(max(own, 1U), from.size);
    const uint wanted = own > 0 && own < forest.words ? wanted_by(to, at) : 0;
    const uint starts = wanted != 0 ? forest.starts[own] : 0;
    words[this_item()] = (uint4)(wanted, wanted != 0 ? forest.bits[own] : 0, starts, 0);
    offsets[this_item()] = wanted != 0 ? offset_of(to, at) : 0;
    for (int i = 0; i < min((int)popcount(starts), KNOWN); ++i) {
        values[i][this_item()] = value_for(number_of(forest, 32 * own + i));
    }
    synchronize();
    const int bit = this_item() % 32;
    for (int i = this_item() / 32; i < GROUP; i += GROUP / 32) {
        const uint4 word = words[i];
        if ((word.x >> bit & 1) != 0) {
            const uint run = run_at(0, bit, word.z);
            output[offsets[i] + bit] = (word.y >> bit & 1) == 0 ? nothing
                                       : run < KNOWN
                                           ? values[run][i]
                                           : value_for(number_of(forest, 32 * (first + i) + run));
        }
    }
#endif
}
