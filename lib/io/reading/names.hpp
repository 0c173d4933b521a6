#pragma once

#include "io/dialects/metadata.hpp"

// What the names of a folder's files say about their order.

namespace climg::io {

using Paths = std::vector<std::filesystem::path>;

/// By their numbers, so that "z2" comes before "z10".
void sort_naturally(Paths& files);

/// The first of the sorted files that does not follow on from the one before as the second does.
std::optional<std::size_t> first_irregular(const Paths& files);

/// Files whose names count frames, channels or slices, as in "cells_t01_z12_ch0".
struct Counted {
    std::vector<Dimension> dimensions = {};
    std::vector<Index> places = {}; ///< Of each file, in the order of those dimensions.
    std::string uneven = {};        ///< The letters of the counters that skip a number.
};

/// Nothing unless the counters give each file a place of its own.
std::optional<Counted> count_by_names(const Paths& files);

} // namespace climg::io
