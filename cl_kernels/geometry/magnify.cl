// Magnifies a volume on a GPU. It does the arithmetic of scale.cl, and so gives the same bits.
//
// Neighbouring rows of the output come from the same few rows of the input. So a group first
// interpolates along x, once for each input row that its block needs, and keeps those *lines* in
// local memory. Each work-item then steps along z as in scale.cl, with four columns at a time.
//
// The coordinates must grow along y and z, and the border must not fold them.
//
// ITEMS_X    how many work-items of a group lie side by side along x: an eighth of them
// LINES      how many lines there is room for
// LONGEST    the most planes that one group makes, at most GROUP / 4
// MAY_FILL   whether a tap beyond the edge can stand for the fill value

#include "geometry/spline.cl"

#define WIDTH (4 * ITEMS_X)
#define HEIGHT (GROUP / ITEMS_X)
#define FOR_COLUMNS(c) UNROLL for (int c = 0; c < 4; ++c)
// A work-item's columns lie ITEMS_X apart in the output, but side by side in a line.
#define SLOT(column) ((column) % ITEMS_X * 4 + (column) / ITEMS_X)
// How many lines a work-item reads for before it stores any.
#define LOADS 12

// Where a column, row or plane of the output lies in the input.
typedef struct __attribute__((aligned(16))) {
    Real weights[6];
    int first;
    int inside;
} Stop;

INLINE void find_stop(local Stop* stop, Row row, int3 pixel, int length, int border, int order) {
    Coordinate place = snap(transform(row, pixel));
    stop->inside = map_inside(&place, length, border, order);
    const Taps taps = taps_at(place, order);
    stop->first = taps.first;
    UNROLL for (int k = 0; k <= 5; ++k) {
        stop->weights[k] = k <= order ? taps.weights[k] : 0;
    }
}

INLINE Taps taps_of(local const Stop* stop) {
    Taps taps;
    taps.first = stop->first;
    UNROLL for (int k = 0; k <= 5; ++k) {
        taps.weights[k] = stop->weights[k];
    }
    return taps;
}

// One row's part of sample_plane(). If that were built from this, NVIDIA's compiler would make
// gather.cl a third slower.
INLINE Real sample_line(global const INPUT* input, Offset row, const Offset* columns, const Taps* x,
                        Real fill) {
    Real sum = 0;
    UNROLL for (int i = 0; i <= ORDER_X; ++i) {
        const Real value =
            MAY_FILL && (row | columns[i]) < 0 ? fill : (Real)(input + row)[columns[i]];
        sum = add_tap(sum, *x, i, ORDER_X, value);
    }
    return sum;
}

// A group makes `length` planes.
KERNEL magnify(RESAMPLE_PARAMETERS, int length) {
    local float4 lines[LINES][ITEMS_X];
    local Offset offsets[LINES];
    local Stop columns[WIDTH], rows[HEIGHT], planes[LONGEST];
    const Block block = this_block(first_group, output_tile, (int3)(WIDTH, HEIGHT, length));
    const Window from = window_of(input_tile, block.volume);
    const Window to = window_of(output_tile, block.volume);
    const int3 last = block.size - 1;
    // Half of the group finds the columns, a quarter the rows, and a quarter the planes.
    const uint axis = max((int)((uint)this_item() / (GROUP / 4)) - 1, 0);
    const int own = (uint)this_item() % (axis == 0 ? WIDTH : GROUP / 4);
    const int3 pixel = block.origin + min((int3)(own), last);
    if (axis == 0) {
        find_stop(columns + own, row_x, (int3)(pixel.x, 0, 0), from.whole.x, border, ORDER_X);
    } else if (axis == 1 && own < HEIGHT) {
        find_stop(rows + own, row_y, (int3)(0, pixel.y, 0), from.whole.y, border, ORDER_Y);
    } else if (axis == 2 && own < LONGEST) {
        find_stop(planes + own, row_z, (int3)(0, 0, pixel.z), from.whole.z, border, ORDER_Z);
    }
    synchronize();
    const int top = rows[0].first;
    const int front = planes[0].first;
    const int height = rows[last.y].first - top + ORDER_Y + 1;
    const int count = (planes[last.z].first - front + ORDER_Z + 1) * height;
    for (uint i = this_item(); i < count; i += GROUP) {
        offsets[i] = combine(locate(along_z(from), front + i / height, tap_border(border)),
                             locate(along_y(from), top + i % height, tap_border(border)));
    }
    synchronize();

    const uint column = (uint)this_item() % WIDTH;
    const Taps x = taps_of(columns + column);
    Offset taps[ORDER_X + 1];
    locate_taps(taps, along_x(from), x.first, ORDER_X, border);
    input += from.start;
    for (int first = (uint)this_item() / WIDTH; first < count; first += LOADS * (GROUP / WIDTH)) {
        Real values[LOADS];
#define LINE(i) (first + (i) * (GROUP / WIDTH))
        UNROLL for (int i = 0; i < LOADS; ++i) {
            values[i] = sample_line(input, offsets[min(LINE(i), count - 1)], taps, &x, TAP_FILL);
        }
        UNROLL for (int i = 0; i < LOADS; ++i) {
            if (LINE(i) < count) {
                ((local Real*)lines[LINE(i)])[SLOT(column)] = values[i];
            }
        }
    }
    synchronize();

    const int3 item = (int3)((uint)this_item() % ITEMS_X, (uint)this_item() / ITEMS_X, 0);
    if (item.x > last.x || item.y > last.y) {
        return;
    }
    output += to.start + offset_of(to, block.origin + item);
    const Taps y = taps_of(rows + item.y);
    int inside[4];
    bool all_inside = item.x + 3 * ITEMS_X <= last.x;
    FOR_COLUMNS(c) {
        inside[c] = columns[item.x + c * ITEMS_X].inside & rows[item.y].inside;
        all_inside = all_inside && inside[c];
    }
    local const float4* line = lines[y.first - top] + item.x;
    Real held[ORDER_Z + 1][4] = {{0}};
    int next = front;
    UNROLL_BY(1) for (int plane = 0; plane <= last.z; ++plane, output += to.plane_stride) {
        const Taps z = taps_of(planes + plane);
        UNROLL_BY(1) for (; next <= z.first + ORDER_Z; ++next, line += height * ITEMS_X) {
            UNROLL for (int k = 0; k < ORDER_Z; ++k) {
                FOR_COLUMNS(c) {
                    held[k][c] = held[k + 1][c];
                }
            }
            UNROLL for (int j = 0; j <= ORDER_Y; ++j) {
                Real values[4];
                vstore4(line[j * ITEMS_X], 0, values);
                FOR_COLUMNS(c) {
                    held[ORDER_Z][c] = add_tap(held[ORDER_Z][c], y, j, ORDER_Y, values[c]);
                }
            }
        }
        OUTPUT results[4];
        FOR_COLUMNS(c) {
            Real sum = 0;
            UNROLL for (int k = 0; k <= ORDER_Z; ++k) {
                sum = add_tap(sum, z, k, ORDER_Z, held[k][c]);
            }
            results[c] = finish(sum);
        }
        if (all_inside && planes[plane].inside) {
            FOR_COLUMNS(c) {
                output[c * ITEMS_X] = ended(results[c], ending);
            }
        } else {
            FOR_COLUMNS(c) {
                if (item.x + c * ITEMS_X <= last.x) {
                    output[c * ITEMS_X] =
                        ended(planes[plane].inside && inside[c] ? results[c] : fill, ending);
                }
            }
        }
    }
}
