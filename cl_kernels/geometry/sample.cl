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

// Whether the taps of a coordinate are all in the window, and no border has a say.
INLINE bool is_clear(Extent extent, Coordinate place, int order) {
    return order == 0 ? holds(extent, floor_of(place), 1) && holds(extent, ceiling_of(place), 1)
                      : holds(extent, taps_at(place, order).first, order + 1);
}

#define all_clear(window, place)                                                                   \
    (is_clear(along_x(window), (place).x, ORDER_X) &                                               \
     is_clear(along_y(window), (place).y, ORDER_Y) &                                               \
     is_clear(along_z(window), (place).z, ORDER_Z))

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
    UNROLL for (int k = 0; k <= ORDER_Z; ++k) {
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

INLINE OUTPUT sample(const Source* source, Place place, OUTPUT fill) {
    const Window window = source->window;
    place = snapped(place);
    bool clear = all_clear(window, place);
#if SHEARED
    const int first = taps_at(place.z, ORDER_Z).first;
    clear = clear && is_clear(along_y(window), sheared(source, place, first), ORDER_Y) &&
            is_clear(along_y(window), sheared(source, place, first + ORDER_Z), ORDER_Y);
    if (source->border == NEAREST) {
        const Coordinate inside =
            clamp(place.y, source->padding * ONE, (window.whole.y - 1 - source->padding) * ONE);
        clear = clear && inside == place.y;
        place.y = inside;
    }
#endif
    if (clear) {
        return finish(sample_clear(source, place));
    }
    const bool inside = map_inside(&place.x, window.whole.x, source->border, ORDER_X) &&
                        map_inside(&place.y, window.whole.y, source->border, ORDER_Y) &&
                        map_inside(&place.z, window.whole.z, source->border, ORDER_Z);
    return inside ? finish(sample_near_border(source, place)) : fill;
}
