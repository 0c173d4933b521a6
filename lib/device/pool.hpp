#pragma once

#include "device/buffer.hpp"

#include <atomic>
#include <functional>
#include <mutex>
#include <span>
#include <vector>

namespace climg::device {

/// Keeps buffers for reuse, so that a warm call allocates nothing.
class Pool {
public:
    /// `make` returns a buffer that frees itself. `idle_limit` gives the bytes that may lie idle.
    Pool(std::function<SharedBuffer(std::size_t bytes)> make,
         std::function<std::size_t()> idle_limit)
        : make_(std::move(make)), idle_limit_(std::move(idle_limit)) {}

    /// One buffer for each size, which returns here when its last copy goes, and keeps `owner`
    /// alive until then. Before any is made, idle ones are freed until they and these fit `budget`.
    std::vector<SharedBuffer> take(std::span<const std::size_t> sizes, std::size_t budget,
                                   const std::shared_ptr<void>& owner);

    /// Frees the idle buffers, oldest first, until at most `keep` bytes are left.
    void trim(std::size_t keep = 0);

    [[nodiscard]] std::size_t bytes_in_use() const { return bytes_in_use_; }
    [[nodiscard]] std::size_t bytes_idle() const { return bytes_idle_; }

private:
    SharedBuffer reuse(std::size_t bytes, std::size_t slack);
    SharedBuffer lend(SharedBuffer buffer, const std::shared_ptr<void>& owner);
    void take_back(SharedBuffer buffer);

    std::function<SharedBuffer(std::size_t)> make_;
    std::function<std::size_t()> idle_limit_;
    std::atomic<std::size_t> bytes_in_use_ = 0;
    std::atomic<std::size_t> bytes_idle_ = 0;
    std::mutex mutex_; ///< Guards `idle_`.
    std::vector<SharedBuffer> idle_;
};

} // namespace climg::device
