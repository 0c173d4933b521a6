#pragma once

#include "core/grid.hpp"
#include "engine/blocks.hpp"
#include "engine/recipe.hpp"

#include <optional>

namespace climg::engine {

/// What starting a row costs, counted in pixels. In a file, it is a system call.
inline constexpr double row_cost_in_memory = 32;
inline constexpr double row_cost_in_files = 1024;

/// What limits the tiles of a run.
struct Constraints {
    /// For each node, whether it is used where it lies, and so needs no buffer.
    std::vector<bool> in_place = {};
    std::size_t budget = 0;
    /// Of the budget, what sources and sinks take.
    std::size_t reserved = 0;
    std::size_t largest_buffer = 0;
    /// Prefer several tiles while they cost little, so that copying overlaps computing.
    bool pipelined = false;
    double row_cost = row_cost_in_memory;
    /// The natural blocks, which tiles follow where the budget allows.
    Shape sink_block = {};
    std::vector<Blocks> source_blocks = {};
};

/// The tiles of a run, and the buffers that serve all of them.
struct Tiling {
    Grid tiles = {};
    std::vector<std::size_t> buffer_sizes = {};
    /// For each node, its buffer in even and in odd tiles. An input or the result has two, so that
    /// one can be copied while the other is computed. Intermediates share as few as they can.
    std::vector<std::optional<std::array<std::size_t, 2>>> buffers = {};
    /// The buffer that all steps share as their working memory, if they run on a device.
    std::optional<std::size_t> scratch = {};
    /// Buffers and scratch memory together.
    std::size_t bytes = 0;
    /// What all tiles cost, for comparing one tiling with another.
    double work = 0;
};

/// Unlike a driver's OutOfMemory, this is not helped by trying again with less.
class NoTileFits : public OutOfMemory {
public:
    NoTileFits(const std::string& words, std::size_t budget) : OutOfMemory(words), needed(budget) {}

    /// The least budget that would do, or the largest number if none would.
    std::size_t needed;
};

/// Finds tiles that fit, and repeat as little work as may be. Throws NoTileFits, with the budget
/// that would do, if there are none.
Tiling choose_tiling(const Planner& plan, const Constraints& constraints);

} // namespace climg::engine
