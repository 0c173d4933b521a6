// Resamples through a map that does not mix the axes, such as a zoom or a shift.
//
// A work-item works out once which input pixels and weights it needs along x and y, and then steps
// along z. It remembers what it has interpolated in the last few input planes, so it reads each
// plane only once. That costs (order + 1)^2 loads for each input plane, however many outputs lie
// between two of them. For a 2D image the host exchanges y and z, so that the steps go down the
// rows.
//
// ITEMS_X    how many work-items of a group lie side by side along x
// COLUMNS    how many pixels along x one work-item makes
// LONGEST    the most planes that one group makes
// MAY_FILL   whether a place beyond the edge can stand for the fill value

#include "geometry/spline.cl"

#if GROUP == 1
#define FOR_COLUMNS(c) for (int c = 0; c < block.size.x; ++c)
#else
#define FOR_COLUMNS(c) UNROLL for (int c = 0; c < COLUMNS; ++c)
#endif

// What all work-items need to know about an output plane.
typedef struct {
    int first;
    int inside;
    Offset planes[ORDER_Z + 1];
    Real weights[ORDER_Z + 1];
} Level;

INLINE void find_level(local Level* level, Row row, int z, Window from, int border) {
    Coordinate place = snap(transform(row, (int3)(0, 0, z)));
    level->inside = map_inside(&place, from.whole.z, border, ORDER_Z);
    const Taps taps = taps_at(place, ORDER_Z);
    level->first = taps.first;
    UNROLL for (int k = 0; k <= ORDER_Z; ++k) {
        level->planes[k] = locate(along_z(from), taps.first + k, tap_border(border));
        level->weights[k] = taps.weights[k];
    }
}

// A group makes `length` planes.
KERNEL scale(RESAMPLE_PARAMETERS, int length) {
    local Level levels[LONGEST];
    const Block block =
        this_block(first_group, output_tile, (int3)(ITEMS_X * COLUMNS, GROUP / ITEMS_X, length));
    const Window from = window_of(input_tile, block.volume);
    const Window to = window_of(output_tile, block.volume);
    for (int z = this_item(); z < block.size.z; z += GROUP) {
        find_level(levels + z, row_z, block.origin.z + z, from, border);
    }
    synchronize();

    const int3 item = (int3)((uint)this_item() % ITEMS_X, (uint)this_item() / ITEMS_X, 0);
    if (item.x >= block.size.x || item.y >= block.size.y) {
        return;
    }
    const int3 corner = block.origin + item;
    const int width = block.size.x - item.x;
    input += from.start;
    output += to.start + offset_of(to, corner);

    Coordinate place = snap(transform(row_y, (int3)(0, corner.y, 0)));
    const bool row_inside = map_inside(&place, from.whole.y, border, ORDER_Y);
    const Taps y = taps_at(place, ORDER_Y);
    Offset rows[ORDER_Y + 1];
    locate_taps(rows, along_y(from), y.first, ORDER_Y, border);

    int inside[COLUMNS];
    bool all_inside = GROUP == 1 || width > (COLUMNS - 1) * ITEMS_X;
    Taps x[COLUMNS];
    Offset columns[COLUMNS][ORDER_X + 1];
    Value held[ORDER_Z + 1][COLUMNS];
    FOR_COLUMNS(c) {
        place = snap(transform(row_x, (int3)(corner.x + min(c * ITEMS_X, width - 1), 0, 0)));
        inside[c] = map_inside(&place, from.whole.x, border, ORDER_X) && row_inside;
        all_inside = all_inside && inside[c];
        x[c] = taps_at(place, ORDER_X);
        locate_taps(columns[c], along_x(from), x[c].first, ORDER_X, border);
        UNROLL for (int k = 0; k <= ORDER_Z; ++k) {
            held[k][c] = 0;
        }
    }

    uint first_held = levels[0].first + ORDER_Z + 1;
    for (int plane = 0; plane < block.size.z; ++plane, output += to.plane_stride) {
        local const Level* level = levels + plane;
        const int advance = min(level->first - first_held, ORDER_Z + 1U);
        first_held = level->first;
        UNROLL_BY(1) for (int tap = ORDER_Z + 1 - advance; tap <= ORDER_Z; ++tap) {
            const Offset offset = level->planes[tap];
            FOR_COLUMNS(c) {
                UNROLL for (int k = 0; k < ORDER_Z; ++k) {
                    held[k][c] = held[k + 1][c];
                }
                held[ORDER_Z][c] =
                    sample_plane(input, offset, rows, columns[c], &y, &x[c], MAY_FILL, TAP_FILL);
            }
        }

        Taps z;
        UNROLL for (int k = 0; k <= ORDER_Z; ++k) {
            z.weights[k] = level->weights[k];
        }
        OUTPUT results[COLUMNS];
        FOR_COLUMNS(c) {
            Value sum = 0;
            UNROLL for (int k = 0; k <= ORDER_Z; ++k) {
                sum = add_tap(sum, z, k, ORDER_Z, held[k][c]);
            }
            results[c] = finish(sum);
        }
        if (all_inside && level->inside) {
            FOR_COLUMNS(c) {
                output[c * ITEMS_X] = ended(results[c], ending);
            }
        } else {
            FOR_COLUMNS(c) {
                if (c * ITEMS_X < width) {
                    output[c * ITEMS_X] =
                        ended(level->inside && inside[c] ? results[c] : fill, ending);
                }
            }
        }
    }
}
