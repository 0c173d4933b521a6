#pragma once

#include "device/buffer.hpp"

#include <span>
#include <vector>

namespace climg::device {

/// The bytes that buffers may still take without crowding the device or, if it shares it, the RAM.
std::size_t available_memory(const Device& device);

/// Keeps the pools' idle memory within this many bytes: in one total where the device shares the
/// host's memory, and on each side otherwise. Call it before anything is allocated.
void set_budget(Device& device, std::size_t bytes);

/// Pooled device memory; see Pool::take(). The pool may hand out a buffer that enqueued kernels
/// still use, so only the compute lane may touch it before the next finish().
std::vector<SharedBuffer> allocate(Device& device, std::span<const std::size_t> sizes,
                                   std::size_t budget);

/// Pooled memory that the host can use: pinned, or where memory is shared, pages that kernels can
/// use in place. Its address never changes.
SharedBuffer allocate_mapped(Device& device, std::size_t bytes);

/// The memory of Context::allocator(), which borrow() and transfers recognise.
std::shared_ptr<void> allocate_image(Device& device, std::size_t bytes);

/// Whether these bytes are within an image from allocate_image().
bool is_mapped(Device& device, std::span<const std::byte> bytes);

/// Frees the idle memory of both pools.
void trim(Device& device);

/// An application's cl_mem, retained. Throws InvalidArgument unless it is a buffer of this device's
/// context that has `bytes`, and that kernels may read, and write if `writable`.
SharedBuffer retain(Device& device, void* memory, std::size_t bytes, bool writable);

} // namespace climg::device
