#include "ops/geometry/prefilter.hpp"

#include "ops/convolution/convolution.hpp"
#include "reference/resampling.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

namespace climg::ops {
namespace {

/// The inverse of the B-spline at whole numbers, through its spectrum.
std::vector<double> inverse_taps(int order, Index reach) {
    // The spline at 0, 1 and 2, times a common denominator.
    constexpr std::array<Zyx<double>, 4> samples{{{6, 1, 0}, {4, 1, 0}, {230, 76, 1}, {66, 26, 1}}};
    const auto [centre, next, outer] = samples.at(static_cast<std::size_t>(order - 2));
    constexpr int frequencies = 128;
    std::vector<double> taps;
    for (Index offset = -reach; offset <= reach; ++offset) {
        double& tap = taps.emplace_back();
        for (int i = 0; i < frequencies; ++i) {
            const auto cosine = [i](Index k) {
                return std::cos(2 * std::numbers::pi * static_cast<double>(i * k % frequencies) /
                                frequencies);
            };
            tap +=
                cosine(std::abs(offset)) / (centre + 2 * next * cosine(1) + 2 * outer * cosine(2));
        }
    }
    const double sum = std::accumulate(taps.begin(), taps.end(), 0.0);
    for (double& tap : taps) {
        tap /= sum;
    }
    return taps;
}

const std::vector<double>& taps_for(int order, PixelType real) {
    // What is cut off sums to about 2e-7 in float, and 1e-13 in double.
    static const std::array all{inverse_taps(2, 9),  inverse_taps(3, 12), inverse_taps(4, 17),
                                inverse_taps(5, 21), inverse_taps(2, 18), inverse_taps(3, 24),
                                inverse_taps(4, 31), inverse_taps(5, 38)};
    return all.at(static_cast<std::size_t>(order - 2) + (real == PixelType::float64 ? 4 : 0));
}

} // namespace

const engine::Node& add_prefilter(engine::Planner& planner, const engine::Node& input,
                                  std::span<const Axis> axes, int order, Border border, bool padded,
                                  const Scalar& fill, PixelType real) {
    // How SciPy's recursion continues a line.
    const Border ends = border == Border::nearest || border == Border::reflect ? Border::reflect
                        : border == Border::grid_wrap                          ? Border::grid_wrap
                                                                               : Border::mirror;
    Convolution prefilter{.border = padded ? border : ends,
                          .fill = fill,
                          .padding = padded ? Resampling::padding : 0,
                          .padded_border = ends,
                          .real = real,
                          .output = real};
    for (const Axis axis : axes) {
        prefilter.sums.push_back({axis, taps_for(order, real)});
    }
    return add_convolution(planner, prefilter, input);
}

} // namespace climg::ops
