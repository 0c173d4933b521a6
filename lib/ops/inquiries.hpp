#pragma once

#include <climg/context.hpp>
#include <climg/operation.hpp>
#include <climg/selection.hpp>

// What the programs need to know from the engine, which they cannot see.

namespace climg::ops {

/// Throws InvalidArgument if a run on such images would, whether it gives an image or a table.
void check(const Operation& operation, const std::vector<ImageInfo>& inputs);

/// Whether the operation treats the slices along z as parts of one volume, so that its result would
/// differ if they were frames. Throws InvalidArgument wherever Operation::output() would.
bool mixes_slices(const Operation& operation, const std::vector<ImageInfo>& inputs);

/// Whether the result's pixels or numbers would differ if the size of a pixel were unknown.
bool depends_on_pixel_size(const Operation& operation, std::vector<ImageInfo> inputs);

/// Whether anything in the operation calls for doubles, where a device has them.
bool wants_double(const Operation& operation, const std::vector<ImageInfo>& inputs);

/// The channels of an image that Crop would keep. Throws InvalidArgument if there are none.
std::vector<Index> chosen_channels(const Selection& selection, const ImageInfo& image);

/// ContextOptions::memory, or what the context has chosen in place of 0.
std::size_t memory_budget(const Context& context);

} // namespace climg::ops
