#pragma once

#include <cstddef>
#include <memory>

namespace climg {

/// A page on Apple silicon, and so the alignment at which every driver can wrap host memory.
inline constexpr std::size_t page_size = 16384;

/// The machine's RAM, or the limit of the process's container or job where that is lower.
std::size_t physical_memory();

/// Whole, aligned pages, uninitialised. Throws OutOfMemory, at once if the RAM could never hold it.
std::shared_ptr<void> allocate_pages(std::size_t bytes);

} // namespace climg
