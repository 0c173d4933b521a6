#pragma once

#include <climg/context.hpp>
#include <climg/operation.hpp>

// What the programs need to know from the engine, which they cannot see.

namespace climg::ops {

/// Whether the operation treats the slices along z as parts of one volume, so that its result would
/// differ if they were frames. Throws InvalidArgument wherever Operation::output() would.
bool mixes_slices(const Operation& operation, const std::vector<ImageInfo>& inputs);

/// ContextOptions::memory, or what the context has chosen in place of 0.
std::size_t memory_budget(const Context& context);

} // namespace climg::ops
