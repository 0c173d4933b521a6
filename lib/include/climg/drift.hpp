#pragma once

#include <climg/border.hpp>
#include <climg/operation.hpp>
#include <climg/selection.hpp>
#include <climg/table.hpp>

#include <optional>

namespace climg {

/// What each frame is compared with, unless a run is given a reference as its second image.
enum class RegisterTo {
    first,    ///< The first frame.
    previous, ///< The frame before it, and the steps are added up. It suits a sample that changes.
};

/// Measures drift, to a tenth of a pixel or better. For each frame and channel, the table has the
/// columns `shift_z`, `shift_y` and `shift_x`: what Shift needs to put it on the reference.
///
///     const Table drift = gpu.measure(Register{.channel = "DAPI"}, movie);
///     const Table offset = gpu.measure(Register{}, {image, reference});
///
/// A reference has the image's size. It has one frame or as many as the image, and likewise for
/// channels. A frame that has nothing in common with its reference gets no shift, and a notice.
struct CLIMG_API Register {
    RegisterTo to = RegisterTo::first;
    Selection channel = {}; ///< Those to measure. The default is each of them.

    operator Operation() const;
};

/// Removes drift. It measures it in one channel, as Register does, and shifts all channels back.
///
///     gpu.run(Stabilize{.channel = "DAPI"}, movie)
///
/// A result's shape is always known before a run starts, so cropping needs the shifts beforehand:
///
///     gpu.run(Stabilize{.shifts = gpu.measure(Register{}, movie), .crop = true}, movie)
struct CLIMG_API Stabilize {
    RegisterTo to = RegisterTo::first;
    Selection channel = Index{0};
    /// A table from Register, to be used instead of measuring. If it has rows for several channels,
    /// those of `channel` count.
    std::optional<Table> shifts = {};
    bool crop = false; ///< Keep only the area that all frames have in common.
    int order = 1;     ///< This and the rest are as for Shift.
    /// Unlike `constant`, this does not blank a whole slice for a shift of a hundredth of one.
    Border border = Border::grid_constant;
    Scalar fill = 0;
    std::optional<PixelType> type = {};

    operator Operation() const;
};

} // namespace climg
