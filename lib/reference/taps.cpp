#include "reference/taps.hpp"

#include "reference/borders.hpp"
#include "reference/spline.hpp"

#include <algorithm>
#include <cmath>

namespace climg::reference {
namespace {

/// std::floor is a library call on baseline x86-64.
Index floor_index(double value) {
    const auto truncated = static_cast<Index>(value);
    return truncated - (static_cast<double>(truncated) > value ? 1 : 0);
}

/// Rounding in a matrix must not give a neighbour a tiny weight, through which NaN would spread.
double snap(double coordinate) {
    const auto whole = static_cast<double>(floor_index(coordinate + 0.5));
    return std::abs(coordinate - whole) <= 1e-11 ? whole : coordinate;
}

/// The B-spline at its `Order + 1` taps, a fraction `t` into a knot interval (Cox and de Boor).
template <std::size_t Order> std::array<double, Order + 1> spline_weights(double t) {
    std::array<double, Order + 1> weights{1};
    for (std::size_t degree = 1; degree <= Order; ++degree) {
        const double scale = 1 / static_cast<double>(degree);
        double carried = 0;
        for (std::size_t i = 0; i < degree; ++i) {
            const double share = weights[i] * scale;
            weights[i] = carried + (static_cast<double>(i + 1) - t) * share;
            carried = (t + static_cast<double>(degree - i - 1)) * share;
        }
        weights[degree] = carried;
    }
    return weights;
}

/// Calls a function with the order as a constant, so that the loops over its taps unroll.
template <class Function> void with_order(int order, Function function) {
    switch (order) {
    case 0: return function(std::integral_constant<std::size_t, 0>());
    case 1: return function(std::integral_constant<std::size_t, 1>());
    case 2: return function(std::integral_constant<std::size_t, 2>());
    case 3: return function(std::integral_constant<std::size_t, 3>());
    case 4: return function(std::integral_constant<std::size_t, 4>());
    default: return function(std::integral_constant<std::size_t, 5>());
    }
}

} // namespace

SampledAxis::SampledAxis(const Resampling& resampling, std::size_t axis, const InputWindow& source)
    : axis_(spatial_axes[axis]), order_(resampling.order[axis]), border_(resampling.border),
      sheared_(resampling.plane_shear != 0), padding_(padding(resampling, axis)),
      padded_length_(source.whole[axis_]), length_(padded_length_ - 2 * padding_),
      origin_(modulo(source.origin[axis_], padded_length_)), extent_(source.pixels.shape()[axis_]) {
}

std::optional<double> SampledAxis::map_outside(double coordinate) const {
    if (std::isnan(coordinate)) {
        return std::nullopt;
    }
    const auto last = static_cast<double>(length_ - 1);
    const double edge = std::clamp(coordinate, 0.0, last);
    const bool on_edge = std::abs(coordinate - edge) <= Resampling::edge_tolerance;
    const auto repeat =
        border_ == Border::wrap ? last : static_cast<double>(period(border_, length_));

    switch (border_) {
    case Border::constant: return on_edge ? std::optional(edge) : std::nullopt;
    case Border::grid_constant: return coordinate;
    // A smooth spline goes on changing beyond the edge, until all its taps are there.
    case Border::nearest: return order_ < 2 || sheared_ ? edge : coordinate;
    default: break;
    }
    if (length_ == 1) {
        return 0;
    }
    const double within = coordinate - repeat * std::floor(coordinate / repeat);
    switch (border_) {
    case Border::wrap: return on_edge ? edge : within == 0 && coordinate < 0 ? last : within;
    case Border::reflect: return within <= last + 0.5 ? within : repeat - 1 - within;
    case Border::mirror: {
        // SciPy rounds this one tie before it mirrors.
        const bool rounds_first = order_ == 0 && coordinate > 0 && within == last + 0.5;
        return within <= last || rounds_first ? within : repeat - within;
    }
    default: return within;
    }
}

Index SampledAxis::locate(Index index) const {
    // These two borders act on coordinates. The spline itself ends in a mirror, as in SciPy.
    const bool mirrors = border_ == Border::constant || border_ == Border::wrap;
    const Index pixel = fold(index + padding_, padded_length_, mirrors ? Border::mirror : border_);
    if (pixel == no_pixel) {
        return no_pixel;
    }
    const Index place = pixel - origin_ + (pixel < origin_ ? padded_length_ : 0);
    if (place >= extent_) {
        throw Error(text("the tile lacks pixel ", pixel - padding_, " along ", letter(axis_)));
    }
    return place;
}

template <std::size_t Order>
inline void SampledAxis::taps_at(double mapped, SplineTaps& result) const {
    constexpr auto order = static_cast<Index>(Order);
    const double knot = mapped + (Order % 2 == 0 ? 0.5 : 0);
    const Index interval = floor_index(knot);
    const auto weights = spline_weights<Order>(knot - static_cast<double>(interval));
    const Index first = interval - order / 2;
    const Index place = first + padding_ - origin_;
    const bool straight = place >= 0 && place + order < std::min(extent_, padded_length_ - origin_);

    // On a knot the last weight is 0, and no other ever is.
    const std::size_t count = weights[Order] == 0 ? Order : Order + 1;
    for (std::size_t i = 0; i <= Order; ++i) {
        result.taps[i] = {place + static_cast<Index>(i), weights[i]};
    }
    for (std::size_t i = 0; !straight && i < count; ++i) {
        result.taps[i].place = locate(first + static_cast<Index>(i));
    }
    result.count = count;
    result.first = first;
    result.coordinate = mapped;
}

void SampledAxis::spline_taps(std::span<const double> coordinates, SplineTaps* result) const {
    const auto last = static_cast<double>(length_ - 1);
    with_order(order_, [&](auto order) {
        for (const double exact : coordinates) {
            const double coordinate = std::isnan(exact) ? exact : snap(exact);
            if (coordinate >= 0 && coordinate <= last) {
                taps_at<order>(coordinate, *result);
            } else if (const auto mapped = map_outside(coordinate)) {
                taps_at<order>(*mapped, *result);
            } else {
                result->count = 0;
            }
            ++result;
        }
    });
}

void SampledAxis::unmapped_taps(double coordinate, SplineTaps& result) const {
    with_order(order_, [&](auto order) { taps_at<order>(snap(coordinate), result); });
}

void SampledAxis::area_taps(Index part, Index parts, std::vector<Tap>& result) const {
    // In units of 1 / parts of a pixel, every edge is a whole number.
    const Index begin = part * length_;
    const Index end = begin + length_;
    for (Index pixel = begin / parts; pixel * parts < end; ++pixel) {
        const Index overlap = std::min(end, (pixel + 1) * parts) - std::max(begin, pixel * parts);
        result.push_back(
            {locate(pixel), static_cast<double>(overlap) / static_cast<double>(length_)});
    }
}

} // namespace climg::reference
