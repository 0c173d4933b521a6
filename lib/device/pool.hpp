#pragma once

#include "device/buffer.hpp"

#include <functional>
#include <mutex>
#include <span>
#include <vector>

namespace climg::device {

/// Keeps buffers for reuse, so that a warm call allocates nothing.
class Pool {
public:
    /// `make` returns a buffer that frees itself.
    explicit Pool(std::function<SharedBuffer(std::size_t bytes)> make) : make_(std::move(make)) {}

    /// One buffer for each size, which returns here when its last copy goes, and keeps `owner`
    /// alive until then. Before any is made, idle ones are freed until they and these fit `budget`.
    std::vector<SharedBuffer> take(std::span<const std::size_t> sizes, std::size_t budget,
                                   const std::shared_ptr<void>& owner);

    /// Frees the idle buffers, oldest first, until at most `keep` bytes are left.
    void trim(std::size_t keep = 0);

    [[nodiscard]] std::size_t bytes_in_use() const;

private:
    SharedBuffer reuse(std::size_t bytes, std::size_t slack);
    SharedBuffer lend(SharedBuffer buffer, const std::shared_ptr<void>& owner);

    std::function<SharedBuffer(std::size_t)> make_;
    mutable std::mutex mutex_;
    std::vector<SharedBuffer> idle_;
    std::size_t in_use_ = 0;
};

} // namespace climg::device
