#pragma once

#include <climg/channel.hpp>
#include <climg/spacing.hpp>

#include <string_view>

// Units and colours as files write them.

namespace climg::io {

/// In any of OME's units, whose case matters, or any that parse_unit() knows.
std::optional<Length> length_in(double value, std::string_view unit);

/// In any of OME's units, or as people spell them in ImageJ.
std::optional<double> seconds_in(double value, std::string_view unit);

/// Six hexadecimal digits for each colour, without gaps.
std::string to_hex(const std::vector<Colour>& colours);
/// None if the digits are anything else.
std::vector<Colour> from_hex(std::string_view digits);

/// From the lowest three bytes, of which red is the highest.
Colour colour_from(std::uint64_t bits);

} // namespace climg::io
