#pragma once

#include <climg/pixel.hpp>

#include <bit>
#include <cstdint>
#include <limits>

namespace climg::reference {

/// A pixel as an unsigned number that sorts as pixels do. The least integer and -infinity have the
/// key 0, -0 comes just before 0, and every NaN comes after infinity. cl_kernels/common/keys.cl
/// gives the same numbers.
using Key = std::uint64_t;

template <class T> using BitsOf = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

template <class T> inline constexpr BitsOf<T> sign_bit = BitsOf<T>{1} << (8 * sizeof(T) - 1);
template <class T>
inline constexpr BitsOf<T> kinds_of_nan = (BitsOf<T>{1} << (std::numeric_limits<T>::digits - 1)) -
                                          1;

template <Pixel T> Key to_key(T pixel) {
    if constexpr (std::is_integral_v<T>) {
        return static_cast<Key>(pixel) - static_cast<Key>(std::numeric_limits<T>::min());
    } else {
        const auto bits = std::bit_cast<BitsOf<T>>(pixel);
        return (bits < sign_bit<T> ? bits + sign_bit<T> : ~bits) - kinds_of_nan<T>;
    }
}

template <Pixel T> T from_key(Key key) {
    if constexpr (std::is_integral_v<T>) {
        return static_cast<T>(key + static_cast<Key>(std::numeric_limits<T>::min()));
    } else {
        const BitsOf<T> rank = static_cast<BitsOf<T>>(key) + kinds_of_nan<T>;
        return std::bit_cast<T>(rank < sign_bit<T> ? ~rank : rank - sign_bit<T>);
    }
}

/// The keys from `first` to `last`, both included.
struct KeyRange {
    Key first = 1;
    Key last = 0;

    [[nodiscard]] bool empty() const { return first > last; }
    [[nodiscard]] bool holds(Key key) const { return key >= first && key <= last; }
};

} // namespace climg::reference
