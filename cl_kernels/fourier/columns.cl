// Fourier transforms along y or z, in place, of the spectra that rows.cl makes of some blocks. A
// group takes a few neighbouring lines, so that it reads and writes whole stretches of memory.
//
// The last axis of a correlation is transformed, multiplied by the kernel's spectrum and
// transformed back in one pass. Each pass costs one load and one store for each number.
//
// A launch has a group for each bundle of lines along x, for each plane along y, and for each block
// along z. `strides` are those of a line's numbers, of planes and of blocks, and then the offset of
// the first block.

#include "fourier/lines.cl"

// How many loads a work-item has under way at once.
#define LOADS (GROUP > 1 ? 4 : 1)

INLINE int bundle_offset(int3 group, Lines lines, long4 strides) {
    return (group.x << lines.shift) + group.y * (int)strides.y;
}

// From a bundle's start to the number that is at `place` in local memory.
INLINE int number_offset(int place, Lines lines, long4 strides) {
    return (place >> lines.shift) * (int)strides.x + (place & (lines.pitch - 1));
}

// What a spectrum is multiplied by.
typedef struct {
    float scale;
    int whitening; // each product is divided by this many successive roots of its magnitude
} Weighting;

INLINE Complex product(Complex number, Complex of_kernel, Weighting weighting) {
    const Complex factor =
        complex_of(of_kernel.x * weighting.scale, of_kernel.y * -weighting.scale);
    number = times(number, factor);
    Floats root = fabs(number.x) + fabs(number.y) + FLT_MIN;
    for (int i = 0; i < weighting.whitening; ++i) {
        const Floats weight = rsqrt(root);
        number = complex_of(number.x * weight, number.y * weight);
        root *= weight;
    }
    return number;
}

// Puts a bundle into local memory, or multiplies what is there by its conjugate.
INLINE void load(local Complex* numbers, global const Complex* bundle, Lines lines, long4 strides,
                 bool multiplies, Weighting weighting) {
    const int count = lines.length << lines.shift;
    for (int first = this_item(); first < count; first += LOADS * GROUP) {
        Complex batch[LOADS];
        UNROLL for (int i = 0; i < LOADS; ++i) {
            if (first + i * GROUP < count) {
                batch[i] = bundle[number_offset(first + i * GROUP, lines, strides)];
            }
        }
        UNROLL for (int i = 0; i < LOADS; ++i) {
            const int place = first + i * GROUP;
            if (place < count) {
                numbers[place] =
                    multiplies ? product(numbers[place], batch[i], weighting) : batch[i];
            }
        }
    }
}

INLINE void store(local const Complex* numbers, global Complex* bundle, Lines lines,
                  long4 strides) {
    for (int place = this_item(); place < lines.length << lines.shift; place += GROUP) {
        bundle[number_offset(place, lines, strides)] = numbers[place];
    }
}

INLINE void one_way(local Complex* numbers, int3 group, global Complex* spectra, long4 strides,
                    Lines lines, global const float2* roots, bool inverse) {
    const Weighting none = {1, 0};
    spectra += strides.w + group.z * strides.z + bundle_offset(group, lines, strides);
    load(numbers, spectra, lines, strides, false, none);
    transform(numbers, lines, roots, 1, inverse);
    store(numbers, spectra, lines, strides);
}

KERNEL forward(int4 first_group, global Complex* spectra, long4 strides, long4 packed_lines,
               global const float2* roots) {
    local Complex numbers[CAPACITY];
    one_way(numbers, this_group(first_group), spectra, strides, lines_of(packed_lines), roots,
            false);
}

KERNEL inverse(int4 first_group, global Complex* spectra, long4 strides, long4 packed_lines,
               global const float2* roots) {
    local Complex numbers[CAPACITY];
    one_way(numbers, this_group(first_group), spectra, strides, lines_of(packed_lines), roots,
            true);
}

// `blocks` holds the number of the first block, how many a volume has, and how many channels a
// frame has. `kernel_strides` are the offset of the first kernel, and the strides of its frames and
// channels.
KERNEL correlate(int4 first_group, global Complex* spectra, long4 strides, long4 packed_lines,
                 global const float2* roots, int4 blocks, global const Complex* kernels,
                 long4 kernel_strides, float scale, int whitening) {
    local Complex numbers[CAPACITY];
    const int3 group = this_group(first_group);
    const Lines lines = lines_of(packed_lines);
    const Weighting weighting = {scale, whitening};
    const int volume = (blocks.x + group.z) / blocks.y;
    spectra += strides.w + group.z * strides.z + bundle_offset(group, lines, strides);
    kernels += kernel_strides.x + volume / blocks.z * kernel_strides.y +
               volume % blocks.z * kernel_strides.z + bundle_offset(group, lines, strides);
    load(numbers, spectra, lines, strides, false, weighting);
    transform(numbers, lines, roots, 1, false);
    load(numbers, kernels, lines, strides, true, weighting);
    transform(numbers, lines, roots, 1, true);
    store(numbers, spectra, lines, strides);
}
