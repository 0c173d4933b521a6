// Counts the finite pixels of a volume, and finds the least and the greatest of them. It can also
// sum the pixels and their squares. A pixel costs one load and about ten integer operations, or
// forty with the sums. Each group writes what it found as the words of a reference::Survey, and the
// host merges those.
//
// SUMS   whether to find the sums too

#include "statistics/pieces.cl"
#include "statistics/terms.cl"

typedef struct {
    ulong finite;
    ulong below; // how many are -infinity
    ulong above;
    ulong least;
    ulong most;
    ulong sum[2]; // the lowest word comes first
    ulong squares[3];
} Survey;

INLINE Survey merge(Survey a, Survey b) {
    a.finite += b.finite;
    a.below += b.below;
    a.above += b.above;
    a.least = min(a.least, b.least);
    a.most = max(a.most, b.most);
    add_wide(a.sum, b.sum[0], b.sum[1]);
    a.squares[2] += b.squares[2] + add_wide(a.squares, b.squares[0], b.squares[1]);
    return a;
}

KERNEL survey(int4 first_group, int groups, global const PIXEL* input, long4 size, long4 place,
              global Survey* records, int exponent) {
    local Survey surveys[GROUP];
    Survey own = {0, 0, 0, 0, 0, {0, 0}, {0, 0, 0}};
    // While they fit, narrow numbers are quicker.
    uint finite = 0;
    uint below = 0;
    uint above = 0;
    WORD least = NOTHING;
    WORD most = 0;
#define SURVEY(index, pixel)                                                                       \
    const WORD key = key_of(pixel);                                                                \
    finite += is_finite(key);                                                                      \
    below += is_infinite(key, 0);                                                                  \
    above += is_infinite(key, INFINITE_KEY);                                                       \
    least = min(least, is_finite(key) ? key : (WORD)NOTHING);                                      \
    most = max(most, is_finite(key) ? key : (WORD)0);                                              \
    if (SUMS && is_finite(key)) {                                                                  \
        add_term(own.sum, own.squares, term_of(pixel, exponent));                                  \
    }
    visit_share(first_group, groups, input, size, place, SURVEY);
    own.finite = finite;
    own.below = below;
    own.above = above;
    own.least = least;
    own.most = most;

    const int item = this_item();
    surveys[item] = own;
    for (int pairs = GROUP / 2; pairs > 0; pairs /= 2) {
        synchronize();
        if (item < pairs) {
            surveys[item] = merge(surveys[item], surveys[item + pairs]);
        }
    }
    if (item == 0) {
        records[this_group(first_group).x] = surveys[0];
    }
}
