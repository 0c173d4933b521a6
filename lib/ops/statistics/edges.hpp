#pragma once

#include "ops/statistics/counting.hpp"

namespace climg::statistics {

/// The edges of bins of equal width, one more than there are bins, with the bits that
/// `numpy.linspace` gives them when it computes in the float type `real`.
std::vector<double> even_edges(double low, double high, Index bins, PixelType real);

/// The bins between those edges, of which the last holds its high edge too. It leaves out any at
/// the end that the pixel type cannot reach.
Binning between_edges(const std::vector<double>& edges, const Keys& keys);

/// The nearest value of a float type. Any other type leaves it as it is.
double rounded_to(PixelType type, double value);

/// Throws InvalidArgument unless the list is empty, or is two finite numbers in rising order.
void check_low_and_high(const std::vector<double>& list, std::string_view name);

} // namespace climg::statistics
