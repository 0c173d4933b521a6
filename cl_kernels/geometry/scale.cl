// A map that keeps the axes apart, as zooms and shifts do.
//
// A work-item finds its taps along x and y once, and then marches along z. It keeps what it has
// sampled from the last few planes, so it reads each input plane once: (order + 1)^2 loads for a
// plane, however many outputs lie between two of them. A flat map comes with y and z exchanged.
//
// ITEMS_X    the work-items side by side
// COLUMNS    that a work-item makes
// MAY_FILL   whether taps can fall on the fill value

#include "geometry/spline.cl"

#if GROUP == 1
#define FOR_COLUMNS(c) for (int c = 0; c < block.size.x; ++c)
#else
#define FOR_COLUMNS(c) UNROLL for (int c = 0; c < COLUMNS; ++c)
#endif

// A group makes `length` planes.
KERNEL scale(RESAMPLE_PARAMETERS, int length) {
    const Block block =
        this_block(first_group, output_tile, (int3)(ITEMS_X * COLUMNS, GROUP / ITEMS_X, length));
    const Window from = window_of(input_tile, block.volume);
    const Window to = window_of(output_tile, block.volume);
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

    bool inside[COLUMNS];
    Taps x[COLUMNS];
    Offset columns[COLUMNS][ORDER_X + 1];
    Value held[ORDER_Z + 1][COLUMNS];
    FOR_COLUMNS(c) {
        place = snap(transform(row_x, (int3)(corner.x + min(c * ITEMS_X, width - 1), 0, 0)));
        inside[c] = map_inside(&place, from.whole.x, border, ORDER_X) && row_inside;
        x[c] = taps_at(place, ORDER_X);
        locate_taps(columns[c], along_x(from), x[c].first, ORDER_X, border);
        UNROLL for (int k = 0; k <= ORDER_Z; ++k) {
            held[k][c] = 0;
        }
    }

    int first_held = 0;
    for (int plane = 0; plane < block.size.z; ++plane, output += to.plane_stride) {
        place = snap(transform(row_z, (int3)(0, 0, corner.z + plane)));
        const bool plane_inside = map_inside(&place, from.whole.z, border, ORDER_Z);
        const Taps z = taps_at(place, ORDER_Z);
        const uint advance = (uint)z.first - (uint)first_held;
        const int kept = plane > 0 && advance <= ORDER_Z ? ORDER_Z + 1 - advance : 0;
        first_held = z.first;

        _Pragma("unroll 1") for (int tap = kept; tap <= ORDER_Z; ++tap) {
            const Offset offset = locate(along_z(from), z.first + tap, tap_border(border));
            FOR_COLUMNS(c) {
                UNROLL for (int k = 0; k < ORDER_Z; ++k) {
                    held[k][c] = held[k + 1][c];
                }
                held[ORDER_Z][c] =
                    sample_plane(input, offset, rows, columns[c], &y, &x[c], MAY_FILL, TAP_FILL);
            }
        }
        FOR_COLUMNS(c) {
            Value sum = 0;
            UNROLL for (int k = 0; k <= ORDER_Z; ++k) {
                sum = add_tap(sum, z, k, ORDER_Z, held[k][c]);
            }
            if (GROUP == 1 || c * ITEMS_X < width) {
                output[c * ITEMS_X] = plane_inside & inside[c] ? finish(sum) : fill;
            }
        }
    }
}
