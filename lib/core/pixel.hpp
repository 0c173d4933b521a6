#pragma once

#include "core/text.hpp"

#include <climg/error.hpp>
#include <climg/pixel.hpp>

#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

namespace climg {

inline constexpr std::array all_pixel_types{
    PixelType::uint8, PixelType::int8,   PixelType::uint16, PixelType::int16,   PixelType::uint32,
    PixelType::int32, PixelType::uint64, PixelType::int64,  PixelType::float32, PixelType::float64};

/// Calls `function(T{})` with the C++ type of a pixel type: `dispatch(type, []<class T>(T) {...})`.
template <class Function> decltype(auto) dispatch(PixelType type, Function&& function) {
    switch (type) {
    case PixelType::uint8: return function(std::uint8_t{});
    case PixelType::int8: return function(std::int8_t{});
    case PixelType::uint16: return function(std::uint16_t{});
    case PixelType::int16: return function(std::int16_t{});
    case PixelType::uint32: return function(std::uint32_t{});
    case PixelType::int32: return function(std::int32_t{});
    case PixelType::uint64: return function(std::uint64_t{});
    case PixelType::int64: return function(std::int64_t{});
    case PixelType::float32: return function(float{});
    case PixelType::float64: return function(double{});
    }
    throw InvalidArgument(text("there is no pixel type number ", static_cast<int>(type)));
}

constexpr bool is_float(PixelType type) {
    return type == PixelType::float32 || type == PixelType::float64;
}

inline bool is_signed(PixelType type) {
    return dispatch(type, []<class T>(T) { return std::is_signed_v<T>; });
}

/// The unsigned type of the same width, for work that only moves or compares bits.
inline PixelType bits_of(PixelType type) {
    const std::size_t bytes = size_of(type);
    return bytes == 1   ? PixelType::uint8
           : bytes == 2 ? PixelType::uint16
           : bytes == 4 ? PixelType::uint32
                        : PixelType::uint64;
}

/// Whether a float has too few digits for arithmetic on such pixels.
inline bool needs_double(PixelType type) {
    return size_of(type) >= 4 && type != PixelType::float32;
}

/// The input's type unless a float is asked for. Throws InvalidArgument if another is.
PixelType result_type(PixelType input, std::optional<PixelType> asked);

/// The one rule for changing type: integers round to nearest, halves away from zero, and saturate.
/// NaN becomes 0.
template <Pixel To, Pixel From> To saturate(From value) {
    using Limits = std::numeric_limits<To>;
    if constexpr (std::is_floating_point_v<To>) {
        return static_cast<To>(value);
    } else if constexpr (std::is_integral_v<From>) {
        return std::cmp_less(value, Limits::min())      ? Limits::min()
               : std::cmp_greater(value, Limits::max()) ? Limits::max()
                                                        : static_cast<To>(value);
    } else {
        if (value >= static_cast<From>(Limits::max())) {
            return Limits::max();
        }
        if (!(value > static_cast<From>(Limits::min()))) {
            return std::isnan(value) ? To{0} : Limits::min();
        }
        // std::round is a library call on baseline x86-64.
        const auto whole = static_cast<To>(value);
        const From rest = value - static_cast<From>(whole);
        return static_cast<To>(whole + (rest >= From{0.5}) - (rest <= From{-0.5}));
    }
}

template <Pixel To> To saturate(const Scalar& value) {
    return std::visit([](auto number) { return saturate<To>(number); }, value.value());
}

/// Whether a pixel can have this value. Floats may round it, but not to infinity.
bool holds(PixelType type, const Scalar& value);

} // namespace climg
