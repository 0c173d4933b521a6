#include "device/pool.hpp"

#include "device/process.hpp"

#include <algorithm>
#include <numeric>

namespace climg::device {
namespace {

/// Far more than a program cycles through, yet few enough to search.
constexpr std::ptrdiff_t most_buffers = 256;

} // namespace

std::vector<SharedBuffer> Pool::take(std::span<const std::size_t> sizes, std::size_t budget,
                                     const std::shared_ptr<void>& owner) {
    const std::size_t total = std::accumulate(sizes.begin(), sizes.end(), std::size_t{0});
    std::size_t spare = budget - std::min(budget, total);
    std::vector<SharedBuffer> buffers(sizes.size());
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        if (auto found = reuse(sizes[i], std::min(spare, sizes[i] / 4))) {
            spare -= found->bytes - sizes[i];
            buffers[i] = lend(std::move(found), owner);
        }
    }
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        if (!buffers[i]) {
            trim(spare);
            buffers[i] = lend(make_(sizes[i]), owner);
        }
    }
    return buffers;
}

void Pool::trim(std::size_t keep) {
    std::vector<SharedBuffer> freed; // Outlives the lock, since freeing may wait for the device.
    const std::lock_guard lock(mutex_);
    auto oldest = idle_.begin();
    for (; bytes_idle_ > keep || idle_.end() - oldest > most_buffers; ++oldest) {
        bytes_idle_ -= (*oldest)->bytes;
    }
    freed.assign(idle_.begin(), oldest);
    idle_.erase(idle_.begin(), oldest);
}

SharedBuffer Pool::reuse(std::size_t bytes, std::size_t slack) {
    const std::lock_guard lock(mutex_);
    auto best = idle_.end();
    for (auto buffer = idle_.begin(); buffer != idle_.end(); ++buffer) {
        // Among equals the newest wins: it is the likeliest to be in a cache.
        if ((*buffer)->bytes >= bytes && (*buffer)->bytes - bytes <= slack) {
            slack = (*buffer)->bytes - bytes;
            best = buffer;
        }
    }
    SharedBuffer found;
    if (best != idle_.end()) {
        found = std::move(*best);
        idle_.erase(best);
        bytes_idle_ -= found->bytes;
    }
    return found;
}

SharedBuffer Pool::lend(SharedBuffer buffer, const std::shared_ptr<void>& owner) {
    bytes_in_use_ += buffer->bytes;
    const Buffer* pointer = buffer.get();
    return {pointer, [this, owner, buffer = std::move(buffer)](const Buffer*) mutable {
                take_back(std::move(buffer)); // While `owner` still lives.
            }};
}

void Pool::take_back(SharedBuffer buffer) {
    bytes_in_use_ -= buffer->bytes;
    // In a forked child, a thread that is no longer there may hold the lock.
    if (!driver_is_usable() || buffer->unmapped) {
        return;
    }
    const std::size_t limit = idle_limit_();
    if (buffer->bytes > limit) {
        return;
    }
    std::unique_lock lock(mutex_);
    bytes_idle_ += buffer->bytes;
    idle_.push_back(std::move(buffer));
    if (bytes_idle_ > limit || std::ssize(idle_) > most_buffers) {
        lock.unlock();
        trim(limit);
    }
}

} // namespace climg::device
