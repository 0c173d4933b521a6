#pragma once

#include "engine/recipe.hpp"
#include "ops/statistics/keys.hpp"

namespace climg::statistics {

/// A step that gives each pixel a new value, by a rule that each volume has for itself.
struct Remapping {
    using Settings = std::array<std::uint64_t, 8>;

    PixelType type = PixelType::uint8; ///< Of the result.
    bool is_mask = false;
    PixelType real = PixelType::float32; ///< That a ramp of floats is computed in.
    /// A volume's rule, as statistics/remap.cl takes it. Volumes with equal settings go together.
    std::function<Settings(const Position& at)> settings = {};
    /// Applies the rule of the volume `at`.
    std::function<void(const Position& at, const ConstImageView&, const ImageView&)> on_host = {};
    /// As for engine::Step, if one rule serves all volumes.
    std::shared_ptr<const device::Ending::Link> as_ending = {};
};

const engine::Node& add_remapping(engine::Planner& planner, const engine::Node& input,
                                  const Remapping& remapping);

/// A mask of the pixels whose keys lie in their volume's range.
const engine::Node& add_mask(engine::Planner& planner, const engine::Node& input,
                             const std::function<KeyRange(const Position&)>& foreground);

/// The same with one range for all volumes, so that the kernel before it can make the mask.
const engine::Node& add_mask(engine::Planner& planner, const engine::Node& input,
                             const KeyRange& foreground);

} // namespace climg::statistics
