// Reads a *field*: an image that holds, for each pixel of a warp's output, a place in its input.
// Each axis has a channel. A coordinate may be of any size, so it is first clipped to one that
// fits an int with room to spare.
//
// FIELD   the type of the coordinates

#include "common/tile.cl"

// As Resampling::max_coordinate.
#define FARTHEST (1 << 30)

#if FIELD_IS_FLOAT
typedef FIELD Given;
#define clipped(value) clamp(value, (FIELD)-FARTHEST, (FIELD)FARTHEST)
#define is_missing(value) isnan(value)
#define below(given) ((int)floor(given))
#define above(given) ((int)ceil(given))
#else
typedef int Given;
#define clipped(value) clamp(convert_int_sat(value), -FARTHEST, FARTHEST)
#define is_missing(value) false
#define below(given) (given)
#define above(given) (given)
#endif
