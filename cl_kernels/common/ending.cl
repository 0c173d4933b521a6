// Writes a kernel's results. If the next steps of a pipeline only change each pixel by itself, as a
// cast or a threshold does, the host has them done here, which saves their passes over memory. Such
// steps are called the kernel's *ending*.
//
// MADE     the type of the kernel's own results, defined by the file that includes this one
// ENDING   if defined, statements that turn the pixel `made` into `result`, using `numbers`
// STORED   the type of that result

#include "common/base.cl"

#ifdef ENDING

#include "expression/operators.cl"

INLINE STORED ended(MADE made, ulong8 numbers) {
    ENDING
    return result;
}

#else
#define STORED MADE
#define ended(made, numbers) (made)
#endif

// Writes the first `count` lanes.
INLINE void write_lanes(VECTOR(MADE) values, global STORED* output, int count, ulong8 ending) {
#if LANES == 1
    *output = ended(values, ending);
#else
#ifndef ENDING
    if (count >= LANES) {
        store_lanes(global, MADE, values, output);
        return;
    }
#endif
    MADE made[LANES];
    store_lanes(private, MADE, values, made);
    STORED pixels[LANES];
    // A CPU's compiler turns this loop into vectors, but not if it is unrolled.
    UNROLL_BY(1) for (int lane = 0; lane < LANES; ++lane) {
        pixels[lane] = ended(made[lane], ending);
    }
    if (count >= LANES) {
        store_lanes(global, STORED, load_lanes(pixels), output);
        return;
    }
    for (int lane = 0; lane < count; ++lane) {
        output[lane] = pixels[lane];
    }
#endif
}
