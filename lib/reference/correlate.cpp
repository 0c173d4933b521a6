#include "reference/correlate.hpp"

#include "core/views.hpp"
#include "reference/fourier.hpp"

#include <algorithm>
#include <cmath>

namespace climg::reference {
namespace {

/// The spectrum of a box with this corner. What it holds beyond the pixels is 0.
Spectrum spectrum_of(const ConstImageView& pixels, const Position& corner,
                     const Zyx<Index>& lengths) {
    const Shape& shape = pixels.shape();
    const Index first = std::max<Index>(corner.x, 0);
    const Shape stretch{.x = std::min(shape.x, corner.x + lengths[2]) - first};
    return fourier_transform(lengths, [&](Index z, Index y, std::span<double> row) {
        const Position at{.z = corner.z + z, .y = corner.y + y, .x = first};
        if (at.z >= 0 && at.z < shape.z && at.y >= 0 && at.y < shape.y && stretch.x > 0) {
            copy_serially(pixels.crop({at, stretch}), {row.data() + (first - corner.x), stretch});
        }
    });
}

} // namespace

void correlate(const InputWindow& image, const ConstImageView& kernel, const Zyx<Index>& first,
               const Zyx<Index>& lengths, int whitening, const OutputWindow& output) {
    const Position corner =
        output.origin - image.origin + Position{.z = first[0], .y = first[1], .x = first[2]};
    Spectrum spectrum = spectrum_of(image.pixels, corner, lengths);
    const Spectrum of_kernel = spectrum_of(kernel, {}, lengths);
    for (auto factor = of_kernel.values.begin(); std::complex<double> & value : spectrum.values) {
        value *= std::conj(*factor++);
        if (const double size = std::abs(value.real()) + std::abs(value.imag());
            whitening > 0 && size > 0) {
            value /= std::pow(size, 1 - std::ldexp(1.0, -whitening));
        }
    }
    const Shape& shape = output.pixels.shape();
    const Shape line{.x = shape.x};
    inverse_fourier_transform(std::move(spectrum), [&](Index z, Index y, std::span<double> row) {
        if (z < shape.z && y < shape.y) {
            copy_serially({row.data(), line}, output.pixels.crop({{.z = z, .y = y}, line}));
        }
    });
}

} // namespace climg::reference
