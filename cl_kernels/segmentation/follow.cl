// Gives each pixel of a watershed the label of its marker. Every pixel already knows its *parent*,
// the neighbour from which the flood reached it. A pixel without a label walks from parent to
// parent for up to FURTHEST steps, and takes the label of the pixel where it stops, if that has
// one. So each launch carries labels at least FURTHEST pixels further, and a pixel costs one load
// for each step.
//
// ROWS   how many rows a group handles; it takes COLUMNS pixels of each

#include "common/sharing.cl"
#include "segmentation/neighbours.cl"

#define FURTHEST 128

// What a launch tells the host.
#define SOME_GOT_LABELS 0
#define SOME_GAVE_UP 1

KERNEL clear(int4 first_group, global uint* news) {
    if (this_item() == 0) {
        news[SOME_GOT_LABELS] = news[SOME_GAVE_UP] = 0;
    }
}

// A position in the window, and the offsets of its label and its parent; or a step between two.
typedef struct {
    int3 at;
    Offset label;
    Offset parent;
} Place;

INLINE Place place_in(Window named, Window family, int3 at) {
    const Place place = {at - named.origin, offset_of(named, at), offset_of(family, at)};
    return place;
}

// Returns the news.
INLINE uint inherit(global uint* labels, global const uchar* parents, Place own, int3 size,
                    local const Place* moves) {
    Place place = own;
    int steps = 0;
    for (; steps < FURTHEST; ++steps) {
        const int parent = parents[place.parent];
        place.at += moves[parent].at;
        // A work-item that is alone has just labelled most of the pixels that it comes to.
        const bool is_known = GROUP == 1 && peek(labels + place.label) != 0;
        if (is_known || parent == ITSELF || (uint)place.at.x >= size.x ||
            (uint)place.at.y >= size.y || (uint)place.at.z >= size.z) {
            break;
        }
        place.label += moves[parent].label;
        place.parent += moves[parent].parent;
    }
    const uint label = peek(labels + place.label);
    if (label == 0) {
        return (steps == FURTHEST) << SOME_GAVE_UP;
    }
    // A work-item that is alone spares those on the way their own walks.
    for (int i = 0; i < (GROUP == 1 ? steps : 1); ++i) {
        poke(labels + own.label, label);
        own.label += moves[parents[own.parent]].label;
        own.parent += moves[parents[own.parent]].parent;
    }
    return 1 << SOME_GOT_LABELS;
}

KERNEL follow(int4 first_group, global uint* labels, Tile label_tile, global const uchar* parents,
              Tile parent_tile, global uint* news) {
    const Block block = this_block(first_group, label_tile, (int3)(COLUMNS, ROWS, 1));
    const Window named = window_of(label_tile, block.volume);
    const Window family = window_of(parent_tile, block.volume);
    local Place moves[27];
    for (int n = this_item(); n < 27; n += GROUP) {
        const Place move = place_in(named, family, named.origin + towards(n));
        moves[n].at = move.at;
        moves[n].label = move.label;
        moves[n].parent = move.parent;
    }
    synchronize();
    uint own_news = 0;
    for (int y = 0; y < block.size.y; ++y) {
        for (int x = this_item() * LANES; x < block.size.x; x += GROUP * LANES) {
            const int3 at = block.origin + (int3)(x, y, 0);
            if (!in_any_lane(read_bytes(parents, family, at, ITSELF) != (uchar)ITSELF)) {
                continue;
            }
            Place own = place_in(named, family, at);
            for (int lane = 0; lane < min(block.size.x - x, LANES); ++lane) {
                if (parents[family.start + own.parent] != ITSELF &&
                    peek(labels + named.start + own.label) == 0) {
                    own_news |= inherit(labels + named.start, parents + family.start, own,
                                        named.size, moves);
                }
                ++own.at.x;
                ++own.label;
                ++own.parent;
            }
        }
    }
    for (int item = 0; item < 2; ++item) {
        if ((own_news >> item & 1) != 0 && peek(news + item) == 0) {
            poke(news + item, 1);
        }
    }
}
