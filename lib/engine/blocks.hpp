#pragma once

#include "core/grid.hpp"
#include "engine/ports.hpp"
#include "engine/progress.hpp"
#include "engine/recipe.hpp"

#include <optional>

// Sources that decode a whole strip, page or chunk for any part of it: see Source::block().

namespace climg::engine {

/// The natural blocks of one input of a plan.
struct Blocks {
    std::size_t input = 0;
    Grid grid = {};
    /// How many the source is taken to remember: see Source::cached_bytes().
    Index cached = 0;

    /// How many blocks a window touches. It may wrap.
    [[nodiscard]] Index count_under(const Region& window) const;
};

/// Nothing if every region of the input is cheap to read.
std::optional<Blocks> blocks_of(const Input& port, std::size_t input);

bool has_blocks(std::span<const Input> ports);

/// How many blocks are decoded if the plan is run in these tiles.
Index count_decoded(const Planner& plan, const Grid& tiles, const Blocks& blocks);

/// The fewest that any tiles need.
Index count_needed(const Planner& plan, const Blocks& blocks);

/// Decodes each block that a plan needs once, into the same place of `copy`, through a buffer of
/// at most `bytes`.
void spool(const Planner& plan, const Blocks& blocks, Source& source, const Output& copy,
           std::size_t bytes, const Progress& progress);

} // namespace climg::engine
