#pragma once

#include "core/axes.hpp"

#include <complex>
#include <functional>
#include <span>
#include <vector>

// Fourier transforms of real planes and volumes, in double.

namespace climg::reference {

/// The first length from `least` on whose prime factors are all at most 7.
Index smooth_length(Index least);

/// As NumPy's `rfftn` gives it: in C order, with the first lengths[2] / 2 + 1 frequencies along x.
struct Spectrum {
    Zyx<Index> lengths = {};
    std::vector<std::complex<double>> values = {};
};

/// A row along x, at some z and y. Several threads may ask for rows at once.
using RowAccess = std::function<void(Index z, Index y, std::span<double> row)>;

/// `read` is given rows of zeros to fill. Any lengths will do, but smooth ones are quick.
Spectrum fourier_transform(const Zyx<Index>& lengths, const RowAccess& read);

/// The way back, as NumPy's `irfftn`.
void inverse_fourier_transform(Spectrum spectrum, const RowAccess& write);

/// An upper bound on the bytes of a spectrum and of the transforms' own memory.
std::size_t spectrum_bytes(const Zyx<Index>& lengths);

} // namespace climg::reference
