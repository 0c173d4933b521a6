#pragma once

#include "reference/keys.hpp"
#include "reference/natural.hpp"

#include <climg/image.hpp>

#include <optional>

namespace climg::reference {

/// What one look at some pixels tells. It is all integers, so the order of merging is of no matter.
///
/// The sums are of the finite pixels' *terms*. The term of an integer is its key. That of a float
/// is in fixed point: 2^63 plus the pixel in units of 2^(exponent - 62), rounded. The exponent is
/// that of the largest finite magnitude, so an earlier survey must have found it.
struct Survey {
    std::uint64_t finite = 0;
    std::uint64_t below = 0; ///< How many are -infinity.
    std::uint64_t above = 0;
    Key least = std::numeric_limits<Key>::max(); ///< Of the finite pixels.
    Key most = 0;
    Natural<2> sum = {};
    Natural<3> squares = {};

    Survey& operator+=(const Survey& other);
};

/// Takes the sums only if there is an exponent, whose value integers ignore.
Survey survey(const ConstImageView& image, std::optional<int> exponent);

} // namespace climg::reference
