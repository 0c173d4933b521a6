#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace climg::reference {

/// A whole number of `Words` 64-bit words, for sums and products that must be exact. It wraps round
/// as other unsigned numbers do.
template <std::size_t Words> struct Natural {
    std::array<std::uint64_t, Words> words = {}; ///< The lowest comes first.

    constexpr Natural() = default;
    constexpr Natural(__uint128_t value)
        : words{static_cast<std::uint64_t>(value), static_cast<std::uint64_t>(value >> 64)} {}
    template <std::size_t Fewer>
    requires(Fewer < Words) constexpr Natural(const Natural<Fewer>& other) {
        std::copy(other.words.begin(), other.words.end(), words.begin());
    }

    constexpr Natural& operator+=(const Natural& other) {
        __uint128_t carry = 0;
        for (std::size_t i = 0; i < Words; ++i, carry >>= 64) {
            carry += __uint128_t{words[i]} + other.words[i];
            words[i] = static_cast<std::uint64_t>(carry);
        }
        return *this;
    }

    friend constexpr Natural operator-(Natural a, Natural b) {
        for (std::uint64_t& word : b.words) {
            word = ~word;
        }
        return a += b += 1;
    }

    friend constexpr Natural operator*(const Natural& a, const Natural& b) {
        Natural product;
        for (std::size_t i = 0; i < Words; ++i) {
            __uint128_t carry = 0;
            for (std::size_t j = 0; i + j < Words; ++j, carry >>= 64) {
                carry += __uint128_t{a.words[i]} * b.words[j] + product.words[i + j];
                product.words[i + j] = static_cast<std::uint64_t>(carry);
            }
        }
        return product;
    }

    friend constexpr bool operator<(const Natural& a, const Natural& b) {
        return std::lexicographical_compare(a.words.rbegin(), a.words.rend(), b.words.rbegin(),
                                            b.words.rend());
    }

    /// The double nearest to its two leading words.
    [[nodiscard]] double to_double() const {
        std::size_t top = Words - 1;
        while (top > 1 && words[top] == 0) {
            --top;
        }
        return std::ldexp(static_cast<double>(__uint128_t{words[top]} << 64 | words[top - 1]),
                          64 * static_cast<int>(top - 1));
    }
};

} // namespace climg::reference
