#pragma once

#include <climg/context.hpp>

#include <algorithm>
#include <mutex>

namespace climg::device {

/// A context's Statistics, for any thread to add to.
class Counters {
public:
    template <class T> void add(T Statistics::*counter, std::type_identity_t<T> amount = 1) {
        const std::lock_guard lock(mutex_);
        statistics_.*counter += amount;
    }

    void allocated(std::size_t bytes) {
        const std::lock_guard lock(mutex_);
        ++statistics_.allocations;
        statistics_.bytes_held += bytes;
        statistics_.peak_bytes_held = std::max(statistics_.peak_bytes_held, statistics_.bytes_held);
    }

    void freed(std::size_t bytes) {
        const std::lock_guard lock(mutex_);
        statistics_.bytes_held -= bytes;
    }

    [[nodiscard]] Statistics read() const {
        const std::lock_guard lock(mutex_);
        return statistics_;
    }

    void reset() {
        const std::lock_guard lock(mutex_);
        const auto held = statistics_.bytes_held;
        statistics_ = {.bytes_held = held, .peak_bytes_held = held};
    }

private:
    mutable std::mutex mutex_;
    Statistics statistics_;
};

} // namespace climg::device
