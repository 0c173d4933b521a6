#pragma once

#include "core/window.hpp"
#include "reference/resampling.hpp"

#include <optional>
#include <span>
#include <vector>

// From a coordinate on one axis to the pixels that it reads, and their weights.

namespace climg::reference {

/// A pixel, by its place in the window or `no_pixel` for the fill value. Its weight is never 0, so
/// NaN and infinity go only where they count.
struct Tap {
    Index place;
    double weight;
};

/// The taps of a spline at one coordinate. There are none where the sample is the fill value.
struct SplineTaps {
    [[nodiscard]] const Tap* begin() const { return taps.data(); }
    [[nodiscard]] const Tap* end() const { return taps.data() + count; }

    std::array<Tap, 6> taps;
    std::size_t count;
    Index first;       ///< The index of the first tap, before the border has folded it.
    double coordinate; ///< After the border has mapped it.
};

/// One axis of the window that a resampling reads: the input's, or that of its coefficients.
class SampledAxis {
public:
    SampledAxis(const Resampling& resampling, std::size_t axis, const InputWindow& source);

    /// The taps at each coordinate. Throws Error if the window lacks one of the pixels.
    void spline_taps(std::span<const double> coordinates, SplineTaps* result) const;

    /// The same for a coordinate that the border leaves alone: it folds only the taps.
    void unmapped_taps(double coordinate, SplineTaps& result) const;

    /// Appends the taps of the mean over one of `parts` equal parts of the axis.
    void area_taps(Index part, Index parts, std::vector<Tap>& result) const;

private:
    /// Where the border puts a coordinate. Empty if the whole sample is the fill value.
    [[nodiscard]] std::optional<double> map_outside(double coordinate) const;
    [[nodiscard]] Index locate(Index index) const;
    template <std::size_t Order> void taps_at(double mapped, SplineTaps& result) const;

    Axis axis_;
    int order_;
    Border border_;
    bool sheared_;
    Index padding_;
    Index padded_length_;
    Index length_;
    Index origin_; ///< Of the window, on the padded axis.
    Index extent_;
};

} // namespace climg::reference
