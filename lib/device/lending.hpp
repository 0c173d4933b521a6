#pragma once

#include "device/buffer.hpp"

#include <functional>
#include <optional>
#include <span>

namespace climg::device {

/// Host memory that kernels use in place. It starts where the buffer does.
struct Loan {
    SharedBuffer buffer = {};
    /// Must be called once, even after a failure. The host has its memory back, with what kernels
    /// wrote, after the next finish().
    std::function<void()> end = [] {};
};

/// Nothing if the device does not share the host's memory, or cannot use these bytes in place.
std::optional<Loan> borrow(Device& device, std::span<const std::byte> bytes, bool writable);

} // namespace climg::device
