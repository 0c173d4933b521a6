#pragma once

#include "ops/morphology/pass.hpp"
#include "ops/morphology/slices.hpp"

#include <optional>

namespace climg::ops {

/// With more keys under way than this, or a longer list, the table-driven kernel is faster.
inline constexpr Index most_keys = 270;
inline constexpr Index longest_list = 4500;

/// The macros of cl_kernels/morphology/march.cl, and what follows from them.
struct Shaping {
    Visit visit = {};
    int group = 1;
    Index items_x = 1;
    Index width = 1; ///< Of a block.
    Index height = 1;
    bool paired = false;
    Index batch = 1;
    bool staged = true;
    bool ahead = false;
    bool unrolled = false;
    Index registers = 0; ///< About how many a work-item needs.
};

/// Empty if the footprint is too large to march.
std::optional<Shaping> shape_march(const engine::Planner& planner, const Pass& pass,
                                   const Slices& slices, bool paired);

} // namespace climg::ops
