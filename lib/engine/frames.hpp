#pragma once

#include <climg/operation.hpp>

#include <span>

namespace climg::engine {

/// Whether an operation picks, moves, joins or reduces frames, so that a frame of its result is not
/// made from the same frame of its inputs. What folds find does not count.
bool mixes_frames(const Operation& operation, std::span<const ImageInfo> inputs);

} // namespace climg::engine
