// Finds the minimum under a rectangle on a GPU, doing both axes in one pass over memory. For an
// opening or a closing, it can find the maximum of those minima in the same pass.
//
// A group works on a tile in local memory, in three rounds. First, each work-item slides a window
// down one column of the input, and leaves its results in the tile. Then it slides one along a row
// of the tile, and for an opening a second one along those results. Last, it takes a column of the
// tile, slides along that too for an opening, and writes it out.
//
// The windows of one slide overlap, so the part that they all share is scanned once, and only their
// ends are added one by one. For a side of w pixels and a slide that makes n results, a word costs
// about 1 + w / n loads and 3 + w / n comparisons.
//
// The two keys of a paired word must not lie along the slide. So they are neighbours along x in the
// first and last round, and neighbours along y in the tile.
//
// WIDTH, HEIGHT   the size of the rectangle
// TWICE           whether the opposite filter follows, for which the rectangle must be centred
// BLOCK_WIDTH     how many pixels of a row one group makes
// TILE_HEIGHT     how many rows of pixels the tile holds
// PITCH           how many words lie between the starts of two of its rows
// DOWN, ACROSS, OUT   how many words a work-item makes at once in each of the three rounds

#define RESULTS (OUT % 16 == 0 ? 16 : OUT % 12 == 0 ? 12 : OUT % 8 == 0 ? 8 : OUT)
#include "morphology/pairs.cl"

#define BLOCK_HEIGHT (TILE_HEIGHT - TWICE * (HEIGHT - 1))
#define WORD_ROWS (TILE_HEIGHT / PER_WORD)
// The words of a row that the first round reads, of which the first may begin one pixel early.
#define REACH ((1 + TWICE) * (WIDTH - 1))
#define COLUMNS ((BLOCK_WIDTH + REACH + 2 * PAIRED * (WIDTH > 1)) / PER_WORD)
#define USES_TILE (WIDTH > 1 || TWICE)

// A slide is done in as few equal parts as have an element in common.
#define PARTS(count, size) (((count) + (size)-1) / (size))
#define PART(count, size) (((count) + PARTS(count, size) - 1) / PARTS(count, size))

// words[i] = the least of word(i) to word(i + size - 1), for each i below count.
#define SLIDE(words, count, size, word)                                                            \
    UNROLL for (int part = 0; part < PARTS(count, size); ++part) {                                 \
        const int shared = PART(count, size);                                                      \
        const int first = part < PARTS(count, size) - 1 ? part * shared : (count)-shared;          \
        const int last = first + shared - 1;                                                       \
        Word least = word(last);                                                                   \
        UNROLL_BY(64) for (int i = shared; i < (size); ++i) {                                      \
            least = lesser(least, word(first + i));                                                \
        }                                                                                          \
        words[last] = least;                                                                       \
        UNROLL for (int i = 1; i < shared; ++i) {                                                  \
            words[last - i] = lesser(words[last - i + 1], word(last - i));                         \
        }                                                                                          \
        UNROLL for (int i = 1; i < shared; ++i) {                                                  \
            least = i == 1 ? word(first + (size)) : lesser(least, word(first + i + (size)-1));     \
            words[first + i] = lesser(words[first + i], least);                                    \
        }                                                                                          \
    }

// Two words are a square of four keys. This gives a column of it from its rows, or the reverse.
#define crosswise(a, b, which) word_of(key_in(a, which), key_in(b, which))

// The first round for one column of words, which begins at pixel x of the input.
INLINE void slide_down(const Filter* filter, int x, local const Offset* rows, Word* words) {
    const Offset column = locate(along_x(filter->from), x, filter->border);
    const Offset next = locate(along_x(filter->from), x + 1, filter->border);
#if PAIRED
    if (column != FILL && next == column + 1 && is_aligned(filter->input + column, filter->from)) {
#define WHOLE_WORD(y) read_pair(filter, column, rows[y])
        SLIDE(words, DOWN, HEIGHT, WHOLE_WORD)
        return;
    }
#endif
#define KEY_AT(column, y) to_keys(fetch(filter, column, rows[y]), filter->flip)
#define KEY_BY_KEY(y) word_of(KEY_AT(column, y), KEY_AT(next, y))
    SLIDE(words, DOWN, HEIGHT, KEY_BY_KEY)
}

// `corner` is the rectangle's first offset.
KERNEL box(FILTER_PARAMETERS, int4 corner) {
    local Offset rows[TILE_HEIGHT + HEIGHT - 1] __attribute__((aligned(16)));
#if USES_TILE
    local Word tile[WORD_ROWS * PITCH] __attribute__((aligned(16)));
#endif
    Filter filter = this_filter((int3)(BLOCK_WIDTH, BLOCK_HEIGHT, 1));
    const int2 size = filter.block.size.xy;
    const int3 start = filter.block.origin + (1 + TWICE) * corner.xyz;
    const int early =
        PAIRED * (WIDTH > 1) * ((start.x - filter.from.origin.x + (int)filter.from.start) & 1);
    const int height = size.y + TWICE * (HEIGHT - 1);

    for (int y = this_item(); y < TILE_HEIGHT + HEIGHT - 1; y += GROUP) {
        rows[y] = locate_row(&filter, start.z, start.y + y);
    }
    synchronize();

    UNROLL_BY(1) for (uint item = this_item(); item < TILE_HEIGHT / DOWN * COLUMNS; item += GROUP) {
        const int x = item % COLUMNS * PER_WORD;
        const int y = item / COLUMNS * DOWN;
        if (x >= early + size.x + REACH || y >= height) {
            continue;
        }
        Word words[DOWN];
        // This adds 0, but keeps compilers from holding the whole table in registers across the
        // loop.
        slide_down(&filter, start.x - early + x, rows + y + (item >> 28) * 4, words);
#if USES_TILE
        UNROLL for (int i = 0; i < DOWN; i += PER_WORD) {
            FOR_HALVES(h) {
                tile[(y / PER_WORD + i / PER_WORD) * PITCH + x + h] =
                    crosswise(words[i], words[i + 1], h);
            }
        }
#else
        UNROLL for (int i = 0; i < DOWN; i += RESULTS) {
            finish_words(&filter, (int3)(x, y + i, 0), words + i);
        }
#endif
    }

#if USES_TILE
    synchronize();
    const int left = (uint)this_item() / WORD_ROWS * ACROSS;
    const int word_row = (uint)this_item() % WORD_ROWS;
    local Word* row = tile + word_row * PITCH + left;
    const bool is_needed = left < size.x && word_row * PER_WORD < height;
    Word across[ACROSS];
    if (is_needed) {
#define BESIDE(i) (row + early)[i]
#if TWICE
        Word between[ACROSS + WIDTH - 1];
        SLIDE(between, ACROSS + WIDTH - 1, WIDTH, BESIDE)
#define BETWEEN(i) reversed(between[i])
        SLIDE(across, ACROSS, WIDTH, BETWEEN)
#else
        SLIDE(across, ACROSS, WIDTH, BESIDE)
#endif
    }
    synchronize();
    if (is_needed) {
        UNROLL for (int i = 0; i < ACROSS; ++i) {
            row[i] = across[i];
        }
    }
    synchronize();

    filter.flip ^= TWICE * NOTHING;
    const uint columns = BLOCK_WIDTH / PER_WORD;
    UNROLL_BY(1)
    for (uint item = this_item(); item < (BLOCK_HEIGHT + OUT - 1) / OUT * columns; item += GROUP) {
        const int x = item % columns * PER_WORD;
        const int y = item / columns * OUT;
        if (x >= size.x || y >= size.y) {
            continue;
        }
        // The last run may overhang the block, and is then moved back.
        const int top = min(y, BLOCK_HEIGHT - OUT);
        local const Word* column = tile + top / PER_WORD * PITCH + x;
#define CELL(i, h) column[(uint)(i) / PER_WORD * PITCH + (h)]
#define BELOW(i) crosswise(CELL(i, 0), CELL(i, 1), (i)&1)
        Word words[OUT];
        SLIDE(words, OUT, 1 + TWICE * (HEIGHT - 1), BELOW)
        UNROLL for (int i = 0; i < OUT; i += RESULTS) {
            finish_words(&filter, (int3)(x, top + i, 0), words + i);
        }
    }
#endif
}
