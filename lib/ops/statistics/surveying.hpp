#pragma once

#include "engine/recipe.hpp"
#include "reference/survey.hpp"

namespace climg::statistics {

using reference::Survey;

/// A fold whose result for each volume is a Survey.
struct Surveying {
    /// The exponent of a volume's terms. Without this, the sums are not taken.
    std::function<int(const Position& at)> exponent = {};
    bool pools_frames = false;
};

std::shared_ptr<const engine::Finding>
add_surveying(engine::Planner& planner, const engine::Node& input, const Surveying& surveying = {});

/// The survey that a volume's result starts with.
Survey survey_at(const engine::Finding& finding, const Position& at);

} // namespace climg::statistics
