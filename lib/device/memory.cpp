#include "device/memory.hpp"

#include "core/memory.hpp"
#include "core/text.hpp"
#include "device/process.hpp"
#include "device/state.hpp"

#include <climg/error.hpp>

#include <numeric>

namespace climg::device {

SharedBuffer own(const Buffer& buffer, std::function<void(const Buffer&)> before) {
    return {new Buffer(buffer), [before = std::move(before)](const Buffer* owned) {
                if (driver_is_usable()) {
                    if (before) {
                        before(*owned);
                    }
                    clReleaseMemObject(handle(*owned));
                }
                delete owned;
            }};
}

SharedBuffer make_buffer(Device& device, std::size_t bytes, bool mapped) {
    // Where memory is shared, images are unmapped for kernels and mapped again. OpenCL promises the
    // same address then only for pages of our own.
    const bool shared = device.info.shares_memory;
    const std::shared_ptr<void> pages = mapped && shared ? allocate_pages(bytes) : nullptr;
    const cl_mem_flags place = pages              ? CL_MEM_USE_HOST_PTR
                               : mapped || shared ? CL_MEM_ALLOC_HOST_PTR
                                                  : 0;
    const std::string action = "allocate " + format_bytes(bytes);
    cl_int status = CL_SUCCESS;
    const cl::Buffer memory(device.context, CL_MEM_READ_WRITE | place, bytes, pages.get(), &status);
    check(status, action);

    Buffer buffer{.handle = memory(), .bytes = bytes};
    // Not the compute lane, where mapping would wait for kernels.
    Queue& lane = device.queue(Lane::upload);
    if (mapped) {
        lane.perform(action, [&](cl_command_queue queue, cl_event* event) {
            buffer.host = static_cast<std::byte*>(
                clEnqueueMapBuffer(queue, memory(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes,
                                   0, nullptr, event, &status));
            return status;
        });
    }
    check(clRetainMemObject(memory()), action);
    device.counters->allocated(bytes);
    return own(buffer, [&lane, &counters = *device.counters, pages](const Buffer& freed) {
        cl::Event unmapped;
        if (freed.host != nullptr && !freed.unmapped &&
            unmapping(freed, freed.host)(lane.handle(), &unmapped()) == CL_SUCCESS) {
            outcome(unmapped);
        }
        counters.freed(freed.bytes);
    });
}

void set_budget(Device& device, std::size_t bytes) {
    device.budget = bytes;
}

std::size_t idle_limit(const Device& device, bool mapped) {
    const std::size_t by_default = mapped ? physical_memory() / 8 : available_memory(device);
    if (device.budget == 0) {
        return by_default;
    }
    const Pool& other = mapped ? device.device_memory : device.host_memory;
    const std::size_t taken = device.info.shares_memory ? other.bytes_idle() : 0;
    const std::size_t left = device.budget - std::min(device.budget, taken);
    return mapped ? std::min(left, by_default) : left;
}

std::size_t available_memory(const Device& device) {
    // The display, the driver and other programs need the rest.
    std::size_t share = device.info.memory / 10 * 6;
    if (device.info.shares_memory) {
        // PoCL's compiler takes up to 160 MiB, which matters in a small container.
        constexpr std::size_t for_driver = std::size_t{192} << 20;
        const std::size_t ram = physical_memory();
        share = std::min(share, std::clamp(ram - std::min(ram, for_driver), ram / 8, ram / 2));
    }
    // However many images are resident, a run is left enough to work in tiles.
    return std::max(share - std::min(share, device.device_memory.bytes_in_use()), share / 16);
}

std::vector<SharedBuffer> allocate(Device& device, std::span<const std::size_t> sizes,
                                   std::size_t budget) {
    if (device.info.shares_memory) {
        const std::size_t total = std::accumulate(sizes.begin(), sizes.end(), std::size_t{0});
        device.host_memory.trim(budget - std::min(budget, total));
    }
    return device.device_memory.take(sizes, budget, device.shared_from_this());
}

SharedBuffer allocate_mapped(Device& device, std::size_t bytes) {
    return device.host_memory.take({&bytes, 1}, idle_limit(device, true), device.shared_from_this())
        .front();
}

std::shared_ptr<void> allocate_image(Device& device, std::size_t bytes) {
    const std::size_t pages = (bytes + page_size - 1) / page_size * page_size;
    // Pinned memory cannot be swapped out, and too much of it starves the system.
    if (!driver_is_usable() || pages > device.info.largest_buffer ||
        device.host_memory.bytes_in_use() + pages > physical_memory() / 4 ||
        (device.info.shares_memory && !device.quirks.wraps)) {
        return allocate_pages(bytes);
    }
    SharedBuffer buffer;
    try {
        buffer = allocate_mapped(device, pages);
    } catch (const Error&) {
        return allocate_pages(bytes);
    }
    {
        const std::lock_guard lock(device.mutex);
        device.host_images[buffer->host] = {.buffer = buffer.get(), .bytes = bytes};
    }
    return {buffer->host, [&device, buffer](void*) {
                if (driver_is_usable()) {
                    const std::lock_guard lock(device.mutex);
                    buffer->unmapped = device.host_images.at(buffer->host).is_spoiled();
                    device.host_images.erase(buffer->host);
                }
            }};
}

bool is_mapped(Device& device, std::span<const std::byte> bytes) {
    const std::lock_guard lock(device.mutex);
    const auto after = device.host_images.upper_bound(bytes.data());
    if (after == device.host_images.begin()) {
        return false;
    }
    const Buffer& buffer = *std::prev(after)->second.buffer;
    return std::less_equal<>()(bytes.data() + bytes.size(), buffer.host + buffer.bytes);
}

void trim(Device& device) {
    device.device_memory.trim();
    device.host_memory.trim();
}

SharedBuffer retain(Device& device, void* memory, std::size_t bytes, bool writable) {
    if (memory == nullptr) {
        throw InvalidArgument("the OpenCL buffer is null");
    }
    const cl::Memory object(static_cast<cl_mem>(memory), true);
    if (object.getInfo<CL_MEM_TYPE>() != CL_MEM_OBJECT_BUFFER ||
        object.getInfo<CL_MEM_CONTEXT>()() != device.context()) {
        throw InvalidArgument("the cl_mem is not a buffer of this context");
    }
    const std::size_t size = object.getInfo<CL_MEM_SIZE>();
    if (size < bytes) {
        throw InvalidArgument(text("the buffer has ", size, " bytes; the image needs ", bytes));
    }
    const cl_mem_flags flags = object.getInfo<CL_MEM_FLAGS>();
    if ((flags & CL_MEM_WRITE_ONLY) != 0 || (writable && (flags & CL_MEM_READ_ONLY) != 0)) {
        throw InvalidArgument(
            text("kernels must be allowed to read ", writable ? "and write " : "", "the buffer"));
    }
    check(clRetainMemObject(object()), "keep the buffer");
    return own({.handle = memory, .bytes = size});
}

} // namespace climg::device
