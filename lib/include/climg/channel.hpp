#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace climg {

struct Colour {
    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;

    friend bool operator==(const Colour&, const Colour&) = default;
};

/// The pixel values that a viewer shows with the first and the last colour.
struct DisplayRange {
    double low = 0;
    double high = 0;

    friend bool operator==(const DisplayRange&, const DisplayRange&) = default;
};

/// How one channel was recorded, and how it is shown. None of it changes a pixel. Each part is
/// empty where it is unknown.
///
///     ChannelInfo{.colour = Colour{0, 255, 255}, .emission = 480}
struct ChannelInfo {
    /// The channel is shown from black up to this colour.
    std::optional<Colour> colour = {};
    /// None, or 256 colours. They count instead of `colour`.
    std::vector<Colour> lookup_table = {};
    /// An operation drops it if its result is on another scale, as a mask or a top-hat is.
    std::optional<DisplayRange> range = {};
    std::optional<double> excitation = {}; ///< A wavelength in nm.
    std::optional<double> emission = {};   ///< A wavelength in nm.

    friend bool operator==(const ChannelInfo&, const ChannelInfo&) = default;
};

} // namespace climg
