// Interpolates the input at one place, as a weighted sum of the (order + 1)^3 pixels around it.
// Those pixels are called *taps*.
//
// SHEARED   whether each plane is read at a y of its own, as in a deskew; see
//           Resampling::plane_shear

#include "geometry/spline.cl"

typedef struct {
    Coordinate x, y, z;
} Place;

typedef struct {
    global const INPUT* pixels;
    Window window;
    int border;
    Value fill;
    Coordinate shear;
    int padding; // of y, which a sheared sample must not enter
} Source;

INLINE Source source_of(global const INPUT* input, Window window, int border, Value fill,
                        Coordinate shear, int padding) {
    Source source;
    source.pixels = input + window.start;
    source.window = window;
    source.border = border;
    source.fill = fill;
    source.shear = shear;
    source.padding = padding;
    return source;
}

// Whether all that lies between two coordinates is beyond the same edge.
INLINE bool both_beyond(Coordinate a, Coordinate b, int length) {
    return max(a, b) < -EDGE_TOLERANCE || min(a, b) > (length - 1) * ONE + EDGE_TOLERANCE;
}

// Whether the taps of a coordinate are all in the window, and no border has a say.
INLINE bool is_clear(Extent extent, Coordinate place, int order) {
    return order == 0 ? holds(extent, floor_of(place), 1) && holds(extent, ceiling_of(place), 1)
                      : holds(extent, taps_at(place, order).first, order + 1);
}

#define all_clear(window, place)                                                                   \
    (is_clear(along_x(window), (place).x, ORDER_X) &                                               \
     is_clear(along_y(window), (place).y, ORDER_Y) &                                               \
     is_clear(along_z(window), (place).z, ORDER_Z))

// Whether every place from a to b takes the fill value.
INLINE bool all_filled(const Source* source, Place a, Place b) {
    const int3 whole = source->window.whole;
    return source->border == CONSTANT &&
           (both_beyond(a.x, b.x, whole.x) || both_beyond(a.y, b.y, whole.y) ||
            both_beyond(a.z, b.z, whole.z));
}

// The place that is some steps further on.
INLINE Place stepped(Place start, Place step, int count) {
    const Place place = {start.x + step.x * count, start.y + step.y * count,
                         start.z + step.z * count};
    return place;
}

INLINE Place snapped(Place place) {
    const Place result = {snap(place.x), snap(place.y), snap(place.z)};
    return result;
}

// The y at which plane k is read.
INLINE Coordinate sheared(const Source* source, Place place, int k) {
    return SHEARED ? snap(place.y + product(place.z - k * ONE, source->shear)) : place.y;
}

INLINE Value sample_clear(const Source* source, Place place) {
    const Window window = source->window;
    const Taps x = taps_at(place.x, ORDER_X);
    const Taps z = taps_at(place.z, ORDER_Z);
    const Offset row = window.row_stride;
    const Offset columns[6] = {0, 1, 2, 3, 4, 5};
    const Offset rows[6] = {0, row, 2 * row, 3 * row, 4 * row, 5 * row};
    Value sum = 0;
    UNROLL for (int k = 0; k <= ORDER_Z; ++k) {
        const Taps y = taps_at(sheared(source, place, z.first + k), ORDER_Y);
        const Offset corner = offset_of(window, (int3)(x.first, y.first, z.first + k));
        sum = add_tap(sum, z, k, ORDER_Z,
                      sample_plane(source->pixels, corner, rows, columns, &y, &x, false, 0));
    }
    return sum;
}

// The same arithmetic, with every tap looked up.
INLINE Value sample_near_border(const Source* source, Place place) {
    const Window window = source->window;
    const Taps x = taps_at(place.x, ORDER_X);
    const Taps z = taps_at(place.z, ORDER_Z);
    Taps y;
    Offset columns[6];
    Offset rows[6];
    locate_taps(columns, along_x(window), x.first, ORDER_X, source->border);
    Value sum = 0;
    // Few pixels come here, but all would pay for the registers of an unrolled loop.
    UNROLL_BY(1) for (int k = 0; k <= ORDER_Z; ++k) {
        if (SHEARED || k == 0) {
            y = taps_at(sheared(source, place, z.first + k), ORDER_Y);
            locate_taps(rows, along_y(window), y.first, ORDER_Y, source->border);
        }
        const Offset plane = locate(along_z(window), z.first + k, tap_border(source->border));
        sum =
            add_tap(sum, z, k, ORDER_Z,
                    sample_plane(source->pixels, plane, rows, columns, &y, &x, true, source->fill));
    }
    return sum;
}

INLINE Place within_padding(const Source* source, Place place) {
#if SHEARED
    if (source->border == NEAREST) {
        const int last = source->window.whole.y - 1 - source->padding;
        place.y = clamp(place.y, source->padding * ONE, last * ONE);
    }
#endif
    return place;
}

// As map_inside(), along all three axes.
INLINE bool map_place(const Source* source, Place* place) {
    const int3 whole = source->window.whole;
    return map_inside(&place->x, whole.x, source->border, ORDER_X) &&
           map_inside(&place->y, whole.y, source->border, ORDER_Y) &&
           map_inside(&place->z, whole.z, source->border, ORDER_Z);
}

INLINE OUTPUT sample(const Source* source, Place place, OUTPUT fill) {
    const Window window = source->window;
    place = within_padding(source, snapped(place));
    bool clear = all_clear(window, place);
#if SHEARED
    const int first = taps_at(place.z, ORDER_Z).first;
    clear = clear && is_clear(along_y(window), sheared(source, place, first), ORDER_Y) &&
            is_clear(along_y(window), sheared(source, place, first + ORDER_Z), ORDER_Y);
#endif
    if (clear) {
        return finish(sample_clear(source, place));
    }
    return map_place(source, &place) ? finish(sample_near_border(source, place)) : fill;
}
