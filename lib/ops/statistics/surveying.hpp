#pragma once

#include "engine/recipe.hpp"
#include "ops/statistics/keys.hpp"
#include "reference/survey.hpp"

namespace climg::statistics {

using reference::Survey;

/// A fold whose result for each volume is a Survey.
struct Surveying {
    /// The exponent of a volume's terms. Without this, the sums are not taken.
    std::function<int(const Position& at)> exponent = {};
    bool pools_frames = false;
};

/// For those who have more to add to it.
engine::Fold surveying_fold(const engine::Planner& planner, const engine::Node& input,
                            const Surveying& surveying = {});

std::shared_ptr<const engine::Finding>
add_surveying(engine::Planner& planner, const engine::Node& input, const Surveying& surveying = {});

/// The survey that a volume's result starts with.
Survey survey_at(const engine::Finding& finding, const Position& at);

/// The exponent that the terms of these floats are measured by. See Survey.
int exponent_of(const Survey& survey, const Keys& keys);

} // namespace climg::statistics
