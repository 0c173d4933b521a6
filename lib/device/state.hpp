#pragma once

#include "device/cl.hpp"
#include "device/device.hpp"
#include "device/pool.hpp"
#include "device/tuning.hpp"

#include <array>
#include <map>
#include <string>
#include <unordered_map>

namespace climg::device {

/// A program as compiled for one device.
struct Compiled {
    cl::Program program;
    std::map<std::string, cl::Kernel, std::less<>> kernels;
    std::string failure; ///< Why it cannot be used, so that it is not compiled again.
};

/// A buffer that backs an image from Context::allocator().
struct HostImage {
    const Buffer* buffer = nullptr;
    int loans = 0; ///< While above 0, the buffer is unmapped and the device has it.
};

/// Only one thread at a time may launch kernels. Everything else locks for itself.
struct Device : std::enable_shared_from_this<Device> {
    Device(DeviceInfo description, const cl::CommandQueue& compute,
           std::shared_ptr<Counters> counts);

    [[nodiscard]] const cl::CommandQueue& queue(Lane lane) const {
        return queues[static_cast<std::size_t>(lane)];
    }

    /// check() for a call that waited on a lane, and so settles the batch.
    void waited(Lane lane, cl_int status, std::string_view action);

    DeviceInfo info;
    Quirks quirks;
    std::shared_ptr<Counters> counters;
    cl::Device device;
    cl::Context context;
    std::array<cl::CommandQueue, 3> queues;

    std::mutex mutex; ///< Guards the next two.
    std::shared_ptr<Batch> batch = std::make_shared<Batch>();
    std::map<const std::byte*, HostImage> host_images;

    Pool device_memory;
    Pool host_memory; ///< Mapped for as long as it lives, except while on loan.

    std::unordered_map<std::string, Compiled> programs;
    std::unordered_map<std::string, cl::Buffer> tables;
    std::size_t table_bytes = 0;
};

inline cl_mem handle(const Buffer& buffer) {
    return static_cast<cl_mem>(buffer.handle);
}

/// The pools' makers. `mapped` buffers are for the host to use.
SharedBuffer make_buffer(Device& device, std::size_t bytes, bool mapped);

} // namespace climg::device
