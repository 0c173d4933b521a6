#pragma once

#include "core/window.hpp"
#include "reference/resampling.hpp"

// The prefilter, which turns pixels into the coefficients of a B-spline that passes through them.

namespace climg::reference {

/// Whether an axis is prefiltered.
bool is_prefiltered(const Resampling& resampling, std::size_t axis);

/// The pixels that are added at each end of an axis before it is prefiltered.
Index padding(const Resampling& resampling, std::size_t axis);

/// Beyond this distance a pixel changes a coefficient by less than 1e-12 of its value.
Index prefilter_reach(int order);

/// The coefficients of a window: float64, and a window on the padded image.
class Coefficients {
public:
    Coefficients(const Resampling& resampling, const InputWindow& input);

    [[nodiscard]] InputWindow window() const { return {values_, origin_, whole_}; }

private:
    Image values_;
    Position origin_;
    Shape whole_;
};

} // namespace climg::reference
