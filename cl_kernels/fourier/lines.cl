// Fourier transforms of a few lines of complex numbers, in place in local memory.
//
// The length is a product of *radices*, and each of them is one stage of butterflies. The forward
// transform decimates in frequency, and so leaves its results in a scrambled order. The inverse
// decimates in time, and takes them in that order. A product of two spectra does not mind the
// order, so nothing is ever sorted, and one copy of the lines is enough. Lengths and radices are
// arguments: no image calls for another program. A stage costs about 20 operations for each number.
//
// CAPACITY   how many numbers local memory holds. With LANES, each number belongs to that many
//            lines at once.

#include "common/base.cl"

typedef VECTOR(float) Floats;

#if LANES == 1
typedef float2 Complex;
#else
typedef struct {
    Floats x;
    Floats y;
} Complex;
#endif

INLINE Complex complex_of(Floats real, Floats imaginary) {
    Complex number;
    number.x = real;
    number.y = imaginary;
    return number;
}

#if HAS_FMA
#define add_product(a, b, c) fma((Floats)(a), (Floats)(b), c)
#else
#define add_product(a, b, c) ((a) * (b) + (c))
#endif

#define plus(a, b) complex_of((a).x + (b).x, (a).y + (b).y)
#define minus(a, b) complex_of((a).x - (b).x, (a).y - (b).y)
#define conjugate(a) complex_of((a).x, -(a).y)
#define times_minus_i(a) complex_of((a).y, -(a).x)
#define times(a, b)                                                                                \
    complex_of(add_product((a).x, (b).x, -((a).y * (b).y)), add_product((a).x, (b).y, (a).y*(b).x))

// Number n of line l is at n * pitch + l.
typedef struct {
    int length;
    int shift; // there are 1 << shift lines
    int pitch;
    ulong radices; // a byte each, in forward order; Oclgrind gets a switch on fewer bits wrong
} Lines;

// Packed by fourier::Lines.
INLINE Lines lines_of(long4 packed) {
    const Lines lines = {(int)packed.x, (int)packed.y, (int)packed.z, (ulong)packed.w};
    return lines;
}

// Far quicker than a division of integers, and exact for numbers up to 2^16.
INLINE int quotient(int dividend, float reciprocal) {
    return (int)(((float)dividend + 0.5f) * reciprocal);
}

INLINE void butterfly_of_four(Complex* v, int step) {
    const Complex even_sum = plus(v[0], v[2 * step]);
    const Complex even_difference = minus(v[0], v[2 * step]);
    const Complex odd_sum = plus(v[step], v[3 * step]);
    const Complex odd_difference = minus(v[step], v[3 * step]);
    const Complex turned = times_minus_i(odd_difference);
    v[0] = plus(even_sum, odd_sum);
    v[step] = plus(even_difference, turned);
    v[2 * step] = minus(even_sum, odd_sum);
    v[3 * step] = minus(even_difference, turned);
}

INLINE void butterfly_of_eight(Complex* v) {
    butterfly_of_four(v, 2);
    butterfly_of_four(v + 1, 2);
    const Complex even[4] = {v[0], v[2], v[4], v[6]};
    const Complex odd[4] = {
        v[1], complex_of((v[3].y + v[3].x) * M_SQRT1_2_F, (v[3].y - v[3].x) * M_SQRT1_2_F),
        times_minus_i(v[5]),
        complex_of((v[7].y - v[7].x) * M_SQRT1_2_F, (v[7].y + v[7].x) * -M_SQRT1_2_F)};
    UNROLL for (int k = 0; k < 4; ++k) {
        v[k] = plus(even[k], odd[k]);
        v[k + 4] = minus(even[k], odd[k]);
    }
}

// The cosine and sine of k / radix of a turn, where 0 < k < radix.
INLINE float2 on_circle(int k, int radix) {
    const int near = min(k, radix - k);
    const float2 point = radix == 3   ? (float2)(-0.5f, 0.866025404f)
                         : radix == 5 ? (near == 1 ? (float2)(0.309016994f, 0.951056516f)
                                                   : (float2)(-0.809016994f, 0.587785252f))
                         : near == 1  ? (float2)(0.623489802f, 0.781831482f)
                         : near == 2  ? (float2)(-0.222520934f, 0.974927912f)
                                      : (float2)(-0.900968868f, 0.433883739f);
    return (float2)(point.x, k == near ? point.y : -point.y);
}

// For 3, 5 and 7. Numbers that mirror each other share their cosines and sines.
INLINE void butterfly_of_prime(Complex* v, int radix) {
    const Complex first = v[0];
    Complex sums[4];
    Complex differences[4];
    UNROLL for (int n = 1; n < 4; ++n) {
        if (2 * n < radix) {
            sums[n] = plus(v[n], v[radix - n]);
            differences[n] = minus(v[n], v[radix - n]);
            v[0] = plus(v[0], sums[n]);
        }
    }
    UNROLL for (int k = 1; k < 4; ++k) {
        if (2 * k < radix) {
            Complex even = first;
            Complex odd = complex_of(0, 0);
            UNROLL for (int n = 1; n < 4; ++n) {
                if (2 * n < radix) {
                    const float2 point = on_circle(k * n % radix, radix);
                    even = complex_of(add_product(point.x, sums[n].x, even.x),
                                      add_product(point.x, sums[n].y, even.y));
                    odd = complex_of(add_product(point.y, differences[n].y, odd.x),
                                     add_product(-point.y, differences[n].x, odd.y));
                }
            }
            v[k] = plus(even, odd);
            v[radix - k] = minus(even, odd);
        }
    }
}

INLINE void butterfly(Complex* v, int radix) {
    if (radix == 2) {
        const Complex first = v[0];
        v[0] = plus(first, v[1]);
        v[1] = minus(first, v[1]);
    } else if (radix == 4) {
        butterfly_of_four(v, 1);
    } else if (radix == 8) {
        butterfly_of_eight(v);
    } else {
        butterfly_of_prime(v, radix);
    }
}

// Compilers unroll a loop only if its bound is a literal.
#define FOR_RADIX(k, first) UNROLL for (int k = first; k < 8; ++k) if (k < radix)

INLINE void twiddle(Complex* v, int radix, global const float2* roots, int step) {
    FOR_RADIX(k, 1) {
        const float2 root = roots[k * step];
        v[k] = times(v[k], root);
    }
}

// Each butterfly takes `radix` numbers that lie `gap` apart. Exchanging the real and imaginary
// parts, before and after, turns a forward transform into an inverse one.
INLINE void stage_of(local Complex* numbers, Lines lines, int radix, int gap,
                     global const float2* roots, int root_step, bool inverse) {
    const int butterflies = lines.length / radix << lines.shift;
    const float reciprocal = 1.0f / (float)gap;
    for (int i = this_item(); i < butterflies; i += GROUP) {
        const int run = quotient(i >> lines.shift, reciprocal);
        const int within = (i >> lines.shift) - run * gap;
        local Complex* own =
            numbers + (run * gap * radix + within) * lines.pitch + (i & ((1 << lines.shift) - 1));
        Complex v[8];
        FOR_RADIX(k, 0) {
            const Complex number = own[k * gap * lines.pitch];
            v[k] = inverse ? complex_of(number.y, number.x) : number;
        }
        if (inverse && gap > 1) {
            twiddle(v, radix, roots, within * root_step);
        }
        butterfly(v, radix);
        if (!inverse && gap > 1) {
            twiddle(v, radix, roots, within * root_step);
        }
        FOR_RADIX(k, 0) {
            own[k * gap * lines.pitch] = inverse ? complex_of(v[k].y, v[k].x) : v[k];
        }
    }
}

// roots[k * root_step] is exp(-2 pi i k / length). The inverse is not divided by the length. It
// waits for the work-items that wrote the numbers, and afterwards all of them can be read.
INLINE void transform(local Complex* numbers, Lines lines, global const float2* roots,
                      int root_step, bool inverse) {
    const int stages = (71 - (int)clz(lines.radices)) / 8;
    int done = 1; // the product of the radices so far
    synchronize();
    for (int stage = 0; stage < stages; ++stage) {
        const int radix = (uchar)(lines.radices >> 8 * (inverse ? stages - 1 - stage : stage));
        const int rest = lines.length / (done * radix);
        const int gap = inverse ? done : rest;
        const int step = (inverse ? rest : done) * root_step;
        switch (radix) {
        case 2: stage_of(numbers, lines, 2, gap, roots, step, inverse); break;
        case 3: stage_of(numbers, lines, 3, gap, roots, step, inverse); break;
        case 4: stage_of(numbers, lines, 4, gap, roots, step, inverse); break;
        case 5: stage_of(numbers, lines, 5, gap, roots, step, inverse); break;
        case 7: stage_of(numbers, lines, 7, gap, roots, step, inverse); break;
        default: stage_of(numbers, lines, 8, gap, roots, step, inverse); break;
        }
        done *= radix;
        synchronize();
    }
}
