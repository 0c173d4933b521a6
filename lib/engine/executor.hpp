#pragma once

#include "engine/backend.hpp"
#include "engine/ports.hpp"
#include "engine/tiling.hpp"

namespace climg::engine {

/// One try at a plan, with tiles that are already chosen.
struct Execution {
    const Planner& plan;
    const Tiling& tiling;
    std::span<const Input> inputs;
    const Output& output;
    std::size_t budget;
    /// Called with the fraction done, if set, and never long after the last time.
    std::function<void(double)> report = {};
    /// The numbers of the tiles to run, if not all.
    std::optional<std::vector<Index>> chosen = {};

    [[nodiscard]] Index tile_count() const {
        return chosen ? std::ssize(*chosen) : tiling.tiles.count();
    }
    [[nodiscard]] Region tile(Index number) const {
        return tiling.tiles[chosen ? (*chosen)[static_cast<std::size_t>(number)] : number];
    }
};

/// Runs every tile. If all ports are Placed and nothing is reported, it only enqueues. Otherwise
/// the next tile is loaded, and the last one stored, while one is computed. Returns what is to be
/// added to Statistics::bytes_planned.
std::uint64_t execute(Backend& backend, const Execution& execution);

} // namespace climg::engine
