#pragma once

#include <climg/context.hpp>

namespace climg::bench {

/// The best that a device can do.
struct Ceilings {
    double launch_seconds = 0; ///< To launch a kernel that does nothing, and wait for it.
    double bandwidth = 0;      ///< Bytes read plus bytes written, a second.

    /// The least time in which an operation could read and write that many bytes.
    [[nodiscard]] double floor(double bytes) const { return launch_seconds + bytes / bandwidth; }
};

/// The size to measure with, when `buffers` of it are needed: beyond any cache if there is room.
std::size_t probe_bytes(const DeviceInfo& device, std::size_t budget, std::size_t buffers);

/// `budget` is as ContextOptions::memory.
Ceilings measure_ceilings(const Context& context, std::size_t budget);

} // namespace climg::bench
