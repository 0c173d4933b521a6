#pragma once

#include "reference/keys.hpp"

#include <climg/image.hpp>

#include <algorithm>
#include <vector>

namespace climg::reference {

/// A range of keys, cut into bins.
struct Binning {
    KeyRange keys = {};
    int shift = 0; ///< Each bin has 2^shift keys, unless there are edges.
    /// The first key of each bin, from `keys.first` on. Of equal edges, the last has the pixels.
    std::vector<Key> edges = {};

    [[nodiscard]] std::size_t bins() const { return keys.empty() ? 0 : bin_of(keys.last) + 1; }

    [[nodiscard]] std::size_t bin_of(Key key) const {
        if (edges.empty()) {
            return (key - keys.first) >> shift;
        }
        const auto beyond = std::upper_bound(edges.begin(), edges.end(), key);
        return static_cast<std::size_t>(beyond - edges.begin()) - 1;
    }

    [[nodiscard]] Key start_of(std::size_t bin) const {
        return edges.empty() ? keys.first + (Key{bin} << shift) : edges[bin];
    }
};

/// How many pixels each bin holds. The image has fewer than 2^32.
std::vector<std::uint32_t> count(const ConstImageView& image, const Binning& binning);

/// The most memory that count() takes.
std::size_t bytes_to_count(Index pixels, std::size_t bins);

} // namespace climg::reference
