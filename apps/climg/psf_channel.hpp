#pragma once

#include "core/axes.hpp"

#include <climg/context.hpp>

// What finding beads and averaging them have in common.

namespace climg::apps {

/// One channel of an image of beads, which is read a part at a time.
struct BeadChannel {
    const Context& context;
    Source& source;
    Index index = 0;
    RunOptions options = {};

    [[nodiscard]] const Shape& shape() const { return source.info().shape; }

    /// The pixels within `radius` of `centre`, as far as they lie in the image.
    [[nodiscard]] Region around(const Position& centre, const Zyx<Index>& radius) const;

    /// As float32.
    [[nodiscard]] Image read(const Region& region) const;

    /// An error about this channel, which it names if the image has several.
    [[nodiscard]] Error error(std::string_view problem) const;
};

/// Whether two pixels lie no further apart than `reach` along each of z, y and x.
bool are_within(const Zyx<double>& reach, const Position& a, const Position& b);

/// One pixel of a float32 image.
float value_at(const ConstImageView& image, const Position& at);

/// The full width at half maximum of a peak in a float32 image, along one axis and in pixels.
/// Empty if the image ends before the peak has fallen halfway to `baseline`.
std::optional<double> width_of(const ConstImageView& image, const Position& peak, Axis axis,
                               double baseline);

/// Of an even number of values, the lower of the middle two. There must be at least one.
double median_of(std::vector<double> values);

} // namespace climg::apps
