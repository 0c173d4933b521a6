#pragma once

#include "io/dialects/metadata.hpp"

// ImageJ's `key=value` lines, and SCIFIO's variant of them.

namespace climg::io {

/// What ImageJ adds to signed 16-bit pixels, and so to their display ranges.
inline double imagej_lift(PixelType type) {
    return type == PixelType::int16 ? 32768 : 0;
}

/// ImageJ has no keys for these, and ignores ours. Each lists a number for every channel.
inline constexpr std::array wavelength_keys{std::pair{"excitation", &ChannelInfo::excitation},
                                            std::pair{"emission", &ChannelInfo::emission}};

Images parse_imagej(std::string_view description, const Clues& clues);

bool imagej_can_hold(const ImageInfo& info);

/// The voxel size as it is written. Bio-Formats takes the step to be in um, whatever the unit.
Spacing imagej_spacing(const Spacing& spacing);

std::string describe_imagej(const ImageInfo& info);

} // namespace climg::io
