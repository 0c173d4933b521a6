#pragma once

#include <climg/context.hpp>

// For callers that cut the work up themselves, such as a scheduler for several machines.

namespace climg::engine {

/// Keeps one region along z, y and x. At the end of a pipeline, it makes a run compute only that
/// region, and read only what that needs.
Operation crop(const Region& region);

/// The window of its input that a region of the output needs, on any device and on the CPU path.
/// It may wrap: see core/window.hpp.
Region input_window(const Operation& operation, const ImageInfo& input, const Region& output);

/// The same pixels with another shape or labels. Throws InvalidArgument if their type or number
/// would change.
DeviceImage relabelled(const DeviceImage& image, const ImageInfo& info);

} // namespace climg::engine
