#pragma once

#include "ops/segmentation/support.hpp"
#include "reference/extremum.hpp"
#include "reference/label.hpp"

#include <optional>

namespace climg::segmentation {

/// Whether a filter looks at the pixel that lies this far from the one that it computes.
bool holds_offset(const Extremum& filter, const Position& offset);

/// A filter's footprint as links, if it is symmetric and reaches only the next pixels.
std::optional<reference::Links> links_in(const Extremum& filter);

/// Label, for pixels that touch by these links.
const Node& add_labels(Planner& planner, reference::Links links, const Node& input);

} // namespace climg::segmentation
