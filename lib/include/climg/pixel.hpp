#pragma once

#include <climg/export.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <variant>

namespace climg {

enum class PixelType { uint8, int8, uint16, int16, uint32, int32, uint64, int64, float32, float64 };

/// A C++ type that pixels can have.
template <class T>
concept Pixel = std::is_arithmetic_v<T> && !std::same_as<std::remove_cv_t<T>, bool> &&
                !std::same_as<std::remove_cv_t<T>, long double>;

template <Pixel T>
inline constexpr PixelType pixel_type_of = [] {
    using enum PixelType;
    if constexpr (std::is_floating_point_v<T>) {
        return sizeof(T) == 4 ? float32 : float64;
    } else if constexpr (std::is_signed_v<T>) {
        return sizeof(T) == 1 ? int8 : sizeof(T) == 2 ? int16 : sizeof(T) == 4 ? int32 : int64;
    } else {
        return sizeof(T) == 1 ? uint8 : sizeof(T) == 2 ? uint16 : sizeof(T) == 4 ? uint32 : uint64;
    }
}();

/// Bytes in one pixel.
CLIMG_API std::size_t size_of(PixelType type);

/// NumPy's name for the type, such as "uint16".
CLIMG_API std::string to_string(PixelType type);

/// One number, such as a fill value. Unlike a double, it holds every 64-bit integer exactly.
class Scalar {
public:
    using Value = std::variant<std::int64_t, std::uint64_t, double>;

    constexpr Scalar() = default;
    template <std::signed_integral T> constexpr Scalar(T value) : value_(std::int64_t{value}) {}
    template <std::unsigned_integral T> constexpr Scalar(T value) : value_(std::uint64_t{value}) {}
    constexpr Scalar(double value) : value_(value) {}

    [[nodiscard]] constexpr const Value& value() const { return value_; }

private:
    Value value_;
};

} // namespace climg
