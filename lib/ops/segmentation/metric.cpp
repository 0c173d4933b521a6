#include "ops/segmentation/metric.hpp"

#include <algorithm>
#include <cmath>

namespace climg::segmentation {

Metric::Metric(const Zyx<double>& sides, const Zyx<Index>& longest, int bits) {
    double finest = INFINITY;
    for (const double side : sides) {
        finest = side > 0 ? std::min(finest, side) : finest;
    }
    double reach = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        reach += std::pow(sides[i] / finest * static_cast<double>(longest[i]), 2);
    }
    // How many parts the finest side can be cut into. Rounding the weights may add a half.
    const double most_parts = std::sqrt(std::ldexp(1, bits) / 1.5 / reach);
    if (!(most_parts >= 1)) {
        throw InvalidArgument("the image is too long for distances, in voxels of its finest side");
    }
    const auto is_exact = [&](double parts) {
        return std::all_of(sides.begin(), sides.end(), [&](double side) {
            const double multiple = side / finest * parts;
            return std::abs(multiple - std::round(multiple)) <= 1e-12 * multiple;
        });
    };
    constexpr double small = 2000;
    double parts = 1;
    while (parts <= std::min(small, most_parts) && !is_exact(parts)) {
        ++parts;
    }
    const bool exact = parts <= std::min(small, most_parts);
    parts = exact ? parts : std::floor(most_parts);
    unit = finest / parts;
    for (std::size_t i = 0; i < 3; ++i) {
        const double side = sides[i] / finest * parts;
        weights[i] =
            static_cast<std::uint64_t>(std::round(std::pow(exact ? std::round(side) : side, 2)));
    }
}

std::uint64_t Metric::cost(const Zyx<Index>& offset) const {
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        sum += weights[i] * static_cast<std::uint64_t>(offset[i] * offset[i]);
    }
    return sum;
}

} // namespace climg::segmentation
