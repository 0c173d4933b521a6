#pragma once

#include "device/buffer.hpp"

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

// What the driver can do with nothing of libclimg in the way: the ceilings that benchmarks are
// judged against. Every call here returns with its work finished.

namespace climg::device {

/// Where the host's bytes live, and how a kernel comes to see them.
enum class Route {
    read_write, ///< Ordinary memory, copied by clEnqueueWriteBuffer and clEnqueueReadBuffer.
    pinned,     ///< The same copies, from and to a mapped CL_MEM_ALLOC_HOST_PTR buffer.
    mapped,     ///< A CL_MEM_ALLOC_HOST_PTR buffer, mapped for the host and unmapped for kernels.
    wrapped,    ///< The same with ordinary, aligned memory under CL_MEM_USE_HOST_PTR.
};

/// Carries words to the device and back by one route.
class Channel {
public:
    virtual ~Channel() = default;

    /// For the host to fill before each send(), which leaves its content undefined.
    [[nodiscard]] virtual std::span<std::uint32_t> outbox() = 0;

    /// A kernel reads the whole outbox, and keeps each word plus 1 on the device.
    virtual void send() = 0;

    /// A kernel adds 1 again. The result is the host's to read until the next receive().
    [[nodiscard]] virtual std::span<const std::uint32_t> receive() = 0;
};

class Probe {
public:
    explicit Probe(Device& device);

    /// Launches one group of a kernel that does nothing.
    [[nodiscard]] std::function<void()> launch() const;

    /// Runs the channels' kernel between two of the device's own buffers. Sizes here are multiples
    /// of page_size.
    [[nodiscard]] std::function<void()> copy(std::size_t bytes) const;

    [[nodiscard]] std::unique_ptr<Channel> open(Route route, std::size_t bytes) const;

    struct Driver;

private:
    std::shared_ptr<Driver> driver_;
};

} // namespace climg::device
