#pragma once

#include "device/buffer.hpp"

#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace climg::device {

/// The bytes that buffers may still take without crowding the device or, if it shares it, the RAM.
std::size_t available_memory(const Device& device);

/// Pooled device memory; see Pool::take(). The pool may hand out a buffer that enqueued kernels
/// still use, so only the compute lane may touch it before the next finish().
std::vector<SharedBuffer> allocate(Device& device, std::span<const std::size_t> sizes,
                                   std::size_t budget);

/// Pooled memory that the host can use: pinned, or the device's own where memory is shared.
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

/// Host memory that kernels use in place.
struct Loan {
    SharedBuffer buffer = {};
    std::size_t offset = 0;
    /// Must be called once, even after a failure. The host has its memory back, with what kernels
    /// wrote, after the next finish().
    std::function<void()> end = [] {};
};

/// Nothing if the device does not share the host's memory, or cannot use it at this address.
std::optional<Loan> borrow(Device& device, std::span<const std::byte> bytes, bool writable);

} // namespace climg::device
