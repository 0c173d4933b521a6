#pragma once

#include "device/background.hpp"
#include "device/cl.hpp"
#include "device/device.hpp"
#include "device/pace.hpp"
#include "device/pool.hpp"
#include "device/queue.hpp"
#include "device/tuning.hpp"

#include <array>
#include <future>
#include <map>
#include <string>
#include <unordered_map>

namespace climg::device {

/// A kernel as compiled for one device.
struct Kernel {
    cl::Kernel handle;
    std::string action; ///< For Queue::post().
    Pace pace;
    bool has_run = false; ///< Drivers may finish compiling during the first launch.
};

struct Compiled {
    /// Whichever thread first waits for it builds it.
    std::shared_future<cl::Program> program;
    std::map<std::string, std::shared_ptr<Kernel>, std::less<>> kernels;
    std::string failure; ///< Why it cannot be used, so that it is not compiled again.
};

/// An image from Context::allocator().
struct HostImage {
    const Buffer* buffer = nullptr;
    std::size_t bytes = 0; ///< Of the image, which may not fill the buffer.
    int loans = 0;         ///< While above 0, the buffer is unmapped and the device has it.
    cl::Event lent = {};   ///< The commands that last unmapped and mapped the buffer.
    cl::Event returned = {};

    /// Whether the driver failed to lend or return the buffer, which is then never used again.
    [[nodiscard]] bool is_spoiled() const {
        return loans == 0 &&
               (buffer->unmapped || outcome(lent) != CL_SUCCESS || outcome(returned) != CL_SUCCESS);
    }
};

/// Only one thread at a time may launch kernels. Everything else locks for itself.
struct Device : std::enable_shared_from_this<Device> {
    Device(DeviceInfo description, const cl::CommandQueue& compute,
           std::shared_ptr<Counters> counts);

    [[nodiscard]] Queue& queue(Lane lane) { return queues[static_cast<std::size_t>(lane)]; }

    DeviceInfo info;
    Quirks quirks;
    std::shared_ptr<Counters> counters;
    cl::Device device;
    cl::Context context;
    std::array<Queue, 3> queues;
    /// An application has the compute queue too, and its own commands may hold it up for any time.
    std::atomic<bool> queue_is_shared = false;

    std::mutex mutex; ///< Guards `host_images`.
    std::map<const std::byte*, HostImage> host_images;

    std::size_t budget = 0; ///< See set_budget().
    Pool device_memory;
    Pool host_memory; ///< Mapped for as long as it lives, except while on loan.

    std::unordered_map<std::string, Compiled> programs;
    std::unordered_map<std::string, cl::Buffer> tables;
    std::size_t table_bytes = 0;

    Background compiler; ///< Last, so that it stops before anything that its jobs use is destroyed.
};

inline cl_mem handle(const Buffer& buffer) {
    return static_cast<cl_mem>(buffer.handle);
}

/// The pools' makers. `mapped` buffers are for the host to use.
SharedBuffer make_buffer(Device& device, std::size_t bytes, bool mapped);

/// The bytes that one of the pools may keep idle.
std::size_t idle_limit(const Device& device, bool mapped);

/// Takes over one reference to `buffer.handle`, and calls `before` just before dropping it.
SharedBuffer own(const Buffer& buffer, std::function<void(const Buffer&)> before = {});

/// The command that ends a mapping.
inline auto unmapping(const Buffer& buffer, void* address) {
    return [memory = handle(buffer), address](cl_command_queue queue, cl_event* event) {
        return clEnqueueUnmapMemObject(queue, memory, address, 0, nullptr, event);
    };
}

} // namespace climg::device
