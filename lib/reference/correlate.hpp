#pragma once

#include "core/window.hpp"

namespace climg::reference {

/// Lays a kernel over an image that is 0 beyond its edges, with its first corner `first` from each
/// pixel of the output, and adds up the products. It does so through Fourier transforms of these
/// lengths, and wraps round if they are shorter than the output and the kernel together.
///
/// The windows hold one volume each. Each product of the two spectra is divided by |real part| +
/// |imaginary part|, to the power of 1 - 2^-whitening.
void correlate(const InputWindow& image, const ConstImageView& kernel, const Zyx<Index>& first,
               const Zyx<Index>& lengths, int whitening, const OutputWindow& output);

} // namespace climg::reference
