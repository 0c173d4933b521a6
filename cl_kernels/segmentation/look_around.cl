// Gives each pixel a value that depends on the pixels which touch it, such as whether it lies on an
// outline. A pixel costs up to 27 loads, though for most the first neighbour decides.
// reference/look_around.hpp says what each kernel computes.
//
// ROWS   how many rows a group handles; it takes COLUMNS pixels of each

#include "segmentation/neighbours.cl"

#define for_own_pixels(at)                                                                         \
    for (int y = 0; y < block.size.y; ++y)                                                         \
        for (int3 at = block.origin + (int3)(this_item() * LANES, y, 0);                           \
             at.x < block.origin.x + block.size.x; at.x += GROUP * LANES)

#define shares_face(n) (n == 4 || n == 10 || n == 12 || n == 14 || n == 16 || n == 22)

// A rank below `own` if a neighbour has one.
INLINE Ranks lower_than(Ranks own, global const PIXEL* input, Window window, int3 at, WORD flip) {
    // Most pixels lie on a slope, which the neighbours across their faces show.
    Ranks least = own;
    for_neighbours(n) if (shares_face(n)) {
        least = min(least, read_ranks(input, window, at + towards(n), flip));
    }
    if (CONNECTIVITY > 1 && in_any_lane(least == own)) {
        for_neighbours(n) if (!shares_face(n)) {
            least = min(least, read_ranks(input, window, at + towards(n), flip));
        }
    }
    return least;
}

KERNEL summits(int4 first_group, global uchar* output, Tile output_tile, global const PIXEL* input,
               Tile input_tile) {
    const Block block = this_block(first_group, output_tile, (int3)(COLUMNS, ROWS, 1));
    const Window to = window_of(output_tile, block.volume);
    const Window from = window_of(input_tile, block.volume);
    for_own_pixels(at) {
        const Ranks own = read_ranks(input, from, at, flip_for(true));
        Ranks is_top = lower_than(own, input, from, at, flip_for(true)) == own ? (Ranks)1 : 0;
        if (PIXEL_IS_FLOAT) {
            is_top = own == (RANK)NOTHING ? 0 : is_top;
        }
        write_bytes(output, to, at, narrow(uchar)(is_top));
    }
}

KERNEL first_steps(int4 first_group, global uint* output, Tile output_tile,
                   global const PIXEL* levels, Tile level_tile, global const uchar* roles,
                   Tile role_tile) {
    const Block block = this_block(first_group, output_tile, (int3)(COLUMNS, ROWS, 1));
    const Window to = window_of(output_tile, block.volume);
    const Window from = window_of(level_tile, block.volume);
    const Window cast = window_of(role_tile, block.volume);
    for_own_pixels(at) {
        const Ranks role = widen(read_bytes(roles, cast, at, 0));
        Ranks steps = role == 0 ? (Ranks)BARRED : 0;
        if (in_any_lane(role == 1)) {
            const Ranks own = read_ranks(levels, from, at, flip_for(false));
            const Ranks lower = lower_than(own, levels, from, at, flip_for(false));
            steps = role != 1 ? steps : lower < own ? (Ranks)1 : UNREACHED;
        }
        write_words(output, to, at, narrow(uint)(steps));
    }
}

KERNEL parents(int4 first_group, global uchar* output, Tile output_tile, global const PIXEL* levels,
               Tile level_tile, global const uint* steps, Tile step_tile) {
    const Block block = this_block(first_group, output_tile, (int3)(COLUMNS, ROWS, 1));
    const Window to = window_of(output_tile, block.volume);
    const Window from = window_of(level_tile, block.volume);
    const Window counted = window_of(step_tile, block.volume);
    for_own_pixels(at) {
        const Ranks own = widen(read_words(steps, counted, at, BARRED));
        Ranks parent = ITSELF;
        if (in_any_lane(own - 1 < UNREACHED - 1)) {
            Ranks least = NOTHING;
            Ranks fewest = BARRED;
            for_neighbours(n) {
                const Ranks rank = read_ranks(levels, from, at + towards(n), flip_for(false));
                const Ranks count = widen(read_words(steps, counted, at + towards(n), BARRED));
                const Ranks chosen =
                    rank < least || (rank == least && count < fewest) ? (Ranks)n : parent;
                fewest = chosen != parent ? count : fewest;
                least = min(least, rank);
                parent = chosen;
            }
            parent = own - 1 < UNREACHED - 1 ? parent : ITSELF;
        }
        write_bytes(output, to, at, narrow(uchar)(parent));
    }
}

KERNEL strokes(int4 first_group, global uchar* output, Tile output_tile,
               global const uint* outlines, Tile outline_tile) {
    const Block block = this_block(first_group, output_tile, (int3)(COLUMNS, ROWS, 1));
    const Window to = window_of(output_tile, block.volume);
    const Window from = window_of(outline_tile, block.volume);
    for_own_pixels(at) {
        const Ranks own = widen(read_words(outlines, from, at, 0));
        Ranks stroke = 0;
        if (in_any_lane(own != 0)) {
            Ranks alike[2] = {(Ranks)0, (Ranks)0}; // across faces, and across corners
            for_neighbours(n) {
                const Ranks other = widen(read_words(outlines, from, at + towards(n), 0));
                alike[n % 2] += own != 0 && other == own ? (Ranks)1 : 0;
            }
            const Ranks faces = alike[0];
            const Ranks corners = alike[1];
            stroke = (faces == 2 || faces == 3) && corners <= 2 ? (Ranks)1 : stroke;
            stroke = faces <= 1 && corners == faces + 2 ? (Ranks)2 : stroke;
            stroke = faces == 1 && (corners == 1 || corners == 2) ? (Ranks)3 : stroke;
        }
        write_bytes(output, to, at, narrow(uchar)(stroke));
    }
}
