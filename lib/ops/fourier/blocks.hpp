#pragma once

#include "core/axes.hpp"

#include <climg/border.hpp>
#include <climg/pixel.hpp>

#include <functional>
#include <vector>

// A correlation is transformed in overlapping *blocks*. Each gives the results for which the kernel
// lies wholly within it. Lines are then short enough for local memory, however large the image is.

namespace climg::fourier {

/// A line of this many numbers fits in the least local memory that a tuning has.
inline constexpr Index longest_line = 1792;
/// The longest side of a kernel, which leaves room for results in such a line.
inline constexpr Index longest_kernel = 1024;

/// Each result is the sum of the kernel's weights times the pixels that they lie over.
struct Correlation {
    Zyx<Index> input = {};  ///< The extents of the image,
    Zyx<Index> kernel = {}; ///< of the kernel,
    Zyx<Index> output = {}; ///< and of the result.
    Zyx<Index> first = {};  ///< From a result to the pixel under the kernel's first corner.
    /// As filter_border() gives it. The CPU path knows only a constant 0.
    Border border = Border::constant;
    Scalar fill = 0;
};

/// The stages of the transform of a line, whose length must have no prime factor above 7.
std::vector<int> radices_of(Index length);

/// The numbers in a row of the spectrum of a block. It is whole vectors on every device.
Index spectrum_width(const Zyx<Index>& block);
/// The floats in the spectrum of a block.
Index spectrum_size(const Zyx<Index>& block);

/// The smallest block that holds an image.
Zyx<Index> block_around(const Zyx<Index>& image);

/// How many results a block gives along each axis.
Zyx<Index> results_of(const Correlation& correlation, const Zyx<Index>& block);

/// The quickest block whose spectrum_size() `fits`, or else the smallest that is of any use.
Zyx<Index> choose_block(const Correlation& correlation, const std::function<bool(Index)>& fits);

} // namespace climg::fourier
