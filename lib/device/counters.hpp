#pragma once

#include "core/fork.hpp"

#include <climg/context.hpp>

#include <algorithm>

namespace climg::device {

/// A context's Statistics, for any thread to add to.
class Counters {
public:
    template <class T> void add(T Statistics::*counter, std::type_identity_t<T> amount = 1) {
        const auto lock = hold_off_fork();
        statistics_.*counter += amount;
    }

    void allocated(std::size_t bytes) {
        const auto lock = hold_off_fork();
        ++statistics_.allocations;
        statistics_.bytes_held += bytes;
        statistics_.peak_bytes_held = std::max(statistics_.peak_bytes_held, statistics_.bytes_held);
    }

    void freed(std::size_t bytes) {
        const auto lock = hold_off_fork();
        statistics_.bytes_held -= bytes;
    }

    [[nodiscard]] Statistics read() const {
        const auto lock = hold_off_fork();
        return statistics_;
    }

    void reset() {
        const auto lock = hold_off_fork();
        const auto held = statistics_.bytes_held;
        statistics_ = {.bytes_held = held, .peak_bytes_held = held};
    }

private:
    Statistics statistics_;
};

} // namespace climg::device
