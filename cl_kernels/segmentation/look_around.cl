// Gives each pixel a value from those that touch it: up to 27 loads a pixel, though most pixels are
// settled by their first. reference/look_around.hpp says what each kernel gives.
//
// ROWS   that a group does; it takes COLUMNS pixels of each

#include "segmentation/neighbours.cl"

#define for_own_pixels(at)                                                                         \
    for (int y = 0; y < block.size.y; ++y)                                                         \
        for (int3 at = block.origin + (int3)(this_item(), y, 0);                                   \
             at.x < block.origin.x + block.size.x; at.x += GROUP)

#define pixel_at(pixels, window, at) ((pixels) + (window).start + offset_of(window, at))

INLINE bool has_lower_neighbour(global const PIXEL* pixel, Window window, int3 at, WORD flip) {
    const uint present = neighbours_in(window, at);
    const WORD own = rank_of(*pixel, flip);
    // Most pixels lie on a slope, which the neighbours across their faces show.
    const uint faces = 1 << 4 | 1 << 10 | 1 << 12 | 1 << 14 | 1 << 16 | 1 << 22;
    WORD least = own;
    for_neighbours(n, present & faces) {
        least = min(least, rank_of(pixel[offset_to(window, n)], flip));
    }
    if (least == own) {
        for_neighbours(n, present & ~faces) {
            least = min(least, rank_of(pixel[offset_to(window, n)], flip));
        }
    }
    return least < own;
}

KERNEL summits(int4 first_group, global uchar* output, Tile output_tile, global const PIXEL* input,
               Tile input_tile) {
    const Block block = this_block(first_group, output_tile, (int3)(COLUMNS, ROWS, 1));
    const Window to = window_of(output_tile, block.volume);
    const Window from = window_of(input_tile, block.volume);
    for_own_pixels(at) {
        global const PIXEL* pixel = pixel_at(input, from, at);
        const bool is_nan = PIXEL_IS_FLOAT && rank_of(*pixel, 0) == NOTHING;
        *pixel_at(output, to, at) =
            !is_nan && !has_lower_neighbour(pixel, from, at, flip_for(true));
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
        const uchar role = *pixel_at(roles, cast, at);
        *pixel_at(output, to, at) =
            role == 0   ? BARRED
            : role == 2 ? 0
            : has_lower_neighbour(pixel_at(levels, from, at), from, at, flip_for(false))
                ? 1
                : UNREACHED;
    }
}

KERNEL parents(int4 first_group, global uchar* output, Tile output_tile, global const PIXEL* levels,
               Tile level_tile, global const uint* steps, Tile step_tile) {
    const Block block = this_block(first_group, output_tile, (int3)(COLUMNS, ROWS, 1));
    const Window to = window_of(output_tile, block.volume);
    const Window from = window_of(level_tile, block.volume);
    const Window counted = window_of(step_tile, block.volume);
    for_own_pixels(at) {
        global const PIXEL* level = pixel_at(levels, from, at);
        global const uint* step = pixel_at(steps, counted, at);
        int parent = ITSELF;
        if (*step > 0 && *step < UNREACHED) {
            const uint present = neighbours_in(from, at);
            WORD least = NOTHING;
            uint fewest = BARRED;
            for_neighbours(n, present) {
                const WORD rank = rank_of(level[offset_to(from, n)], flip_for(false));
                const uint count = step[offset_to(counted, n)];
                if (rank < least || (rank == least && count < fewest)) {
                    least = rank;
                    fewest = count;
                    parent = n;
                }
            }
        }
        *pixel_at(output, to, at) = (uchar)parent;
    }
}

KERNEL strokes(int4 first_group, global uchar* output, Tile output_tile,
               global const PIXEL* outlines, Tile outline_tile) {
    const Block block = this_block(first_group, output_tile, (int3)(COLUMNS, ROWS, 1));
    const Window to = window_of(output_tile, block.volume);
    const Window from = window_of(outline_tile, block.volume);
    for_own_pixels(at) {
        global const PIXEL* own = pixel_at(outlines, from, at);
        const uint present = *own != 0 ? neighbours_in(from, at) : 0;
        int2 alike = 0; // across faces, and across corners
        for_neighbours(n, present) {
            if (own[offset_to(from, n)] == *own) {
                alike += n % 2 == 0 ? (int2)(1, 0) : (int2)(0, 1);
            }
        }
        const bool straight = (alike.x == 2 || alike.x == 3) && alike.y <= 2;
        const bool diagonal = all(alike == (int2)(0, 2)) || all(alike == (int2)(1, 3));
        const bool bent = alike.x == 1 && (alike.y == 1 || alike.y == 2);
        *pixel_at(output, to, at) = straight ? 1 : diagonal ? 2 : bent ? 3 : 0;
    }
}
