#pragma once

#include "engine/recipe.hpp"

#include <climg/climg.hpp>

// Operations that use each kind of stage, made from the public ones.

/// The same operation, with its result kept whole.
inline climg::Operation kept(const climg::Operation& operation) {
    using namespace climg::engine;
    return make_operation(operation.arity(), [=](Planner& planner, Nodes inputs) -> const Node& {
        return planner.keep(Recipe::of(operation).plan(planner, inputs));
    });
}

/// Applies `round` to its own result: so many times, or else until nothing changes.
inline climg::Operation repeated(const climg::Operation& round,
                                 std::optional<climg::Index> times = {}) {
    using namespace climg::engine;
    const Loop loop{[=](Planner& planner, Nodes images) -> const Node& {
                        return Recipe::of(round).plan(planner, images);
                    },
                    times};
    return make_operation(round.arity(), [=](Planner& planner, Nodes inputs) -> const Node& {
        return planner.repeat(loop, inputs);
    });
}

/// Grows the first image by a box, but never above the second.
inline climg::Operation flood_once(const climg::PerAxis<climg::Length>& radius = {1, 1}) {
    using namespace climg;
    return Operation(Maximum{.footprint = box(radius)}) | Calc{min(input(0), input(1))};
}

inline climg::Operation flood(const climg::PerAxis<climg::Length>& radius = {1, 1}) {
    return repeated(flood_once(radius));
}
