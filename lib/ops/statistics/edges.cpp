#include "ops/statistics/edges.hpp"

namespace climg::statistics {
namespace {

template <class Real> std::vector<double> spaced(Real low, Real high, Index bins) {
    const Real step = (high - low) / static_cast<Real>(bins);
    std::vector<double> edges;
    for (Index i = 0; i < bins; ++i) {
        const auto steps = static_cast<Real>(i);
        // NumPy's rule fails where the step overflows or underflows.
        edges.push_back(std::isnormal(step)
                            ? std::min(steps * step + low, high)
                            : std::lerp(low, high, steps / static_cast<Real>(bins)));
    }
    edges.push_back(high);
    return edges;
}

} // namespace

std::vector<double> even_edges(double low, double high, Index bins, PixelType real) {
    return real == PixelType::float32
               ? spaced(static_cast<float>(low), static_cast<float>(high), bins)
               : spaced(low, high, bins);
}

Binning between_edges(const std::vector<double>& edges, const Keys& keys) {
    const KeyRange low_enough = keys.before(keys.above(edges.back()));
    Binning binning;
    for (const double edge : std::span(edges).first(edges.size() - 1)) {
        const KeyRange high_enough = keys.from(edge);
        if (high_enough.empty() || !low_enough.holds(high_enough.first)) {
            break;
        }
        binning.edges.push_back(high_enough.first);
        binning.keys = {binning.edges.front(), low_enough.last};
    }
    return binning;
}

double rounded_to(PixelType type, double value) {
    return type == PixelType::float32 ? static_cast<float>(value) : value;
}

void check_low_and_high(const std::vector<double>& list, std::string_view name) {
    if (list.empty()) {
        return;
    }
    if (list.size() != 2) {
        throw InvalidArgument(text(name, " has ", list.size(),
                                   list.size() == 1 ? " value" : " values",
                                   "; expected two, low and high"));
    }
    if (!std::isfinite(list[0]) || !std::isfinite(list[1]) || list[0] >= list[1]) {
        throw InvalidArgument(text(name, " is ", list[0], ",", list[1],
                                   "; expected two finite numbers, the lower one first"));
    }
}

} // namespace climg::statistics
