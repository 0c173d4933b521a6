#include "device/memory.hpp"

#include "core/memory.hpp"
#include "core/text.hpp"
#include "device/process.hpp"
#include "device/state.hpp"

#include <climg/error.hpp>

namespace climg::device {
namespace {

/// Takes over one reference to `buffer.handle`, and calls `before` just before dropping it.
SharedBuffer own(const Buffer& buffer, std::function<void(const Buffer&)> before = {}) {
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

std::byte* map(const cl::CommandQueue& queue, const Buffer& buffer, cl_bool wait,
               cl_map_flags flags, cl_int& status) {
    return static_cast<std::byte*>(clEnqueueMapBuffer(queue(), handle(buffer), wait, flags, 0,
                                                      buffer.bytes, 0, nullptr, nullptr, &status));
}

cl_int unmap(const cl::CommandQueue& queue, const Buffer& buffer, std::byte* address) {
    return clEnqueueUnmapMemObject(queue(), handle(buffer), address, 0, nullptr, nullptr);
}

/// The caller holds the device's mutex.
HostImage* find_image(Device& device, std::span<const std::byte> bytes) {
    const auto after = device.host_images.upper_bound(bytes.data());
    if (after == device.host_images.begin()) {
        return nullptr;
    }
    HostImage& image = std::prev(after)->second;
    const bool inside =
        std::less_equal<>()(bytes.data() + bytes.size(), image.buffer->host + image.buffer->bytes);
    return inside ? &image : nullptr;
}

/// The device may only use a buffer while it is unmapped.
Loan lend_mapped(Device& device, HostImage& image, std::span<const std::byte> bytes) {
    const Buffer& buffer = *image.buffer;
    if (!buffer.unmapped) {
        check(unmap(device.queue(Lane::compute), buffer, buffer.host),
              "hand an image to the device");
        buffer.unmapped = true;
    }
    ++image.loans;
    const auto end = [&device, &image, &buffer] {
        const std::lock_guard lock(device.mutex);
        if (--image.loans > 0) {
            return;
        }
        // Without its mapping the caller's image is gone, so a failure is worth a second try.
        cl_int status = CL_MAP_FAILURE;
        const std::byte* address = nullptr;
        for (int attempt = 0; attempt < 2 && status != CL_SUCCESS; ++attempt) {
            address = map(device.queue(Lane::compute), buffer, CL_FALSE, CL_MAP_READ | CL_MAP_WRITE,
                          status);
        }
        if (status != CL_SUCCESS || address != buffer.host) {
            throw DeviceError(text("the driver did not give an image back at its address (OpenCL "
                                   "error ",
                                   status, ')'));
        }
        buffer.unmapped = false;
    };
    return {.buffer = {device.shared_from_this(), &buffer},
            .offset = static_cast<std::size_t>(bytes.data() - buffer.host),
            .end = end};
}

std::optional<Loan> wrap(Device& device, std::span<const std::byte> bytes, bool writable) {
    // GPUs take whole pages. A CPU device takes any address.
    constexpr std::uintptr_t gpu_alignment = 4096;
    if (device.info.kind != DeviceKind::cpu &&
        reinterpret_cast<std::uintptr_t>(bytes.data()) % gpu_alignment != 0) {
        return std::nullopt;
    }
    cl_int status = CL_SUCCESS;
    cl_mem memory = clCreateBuffer(
        device.context(), CL_MEM_USE_HOST_PTR | (writable ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY),
        bytes.size(), const_cast<std::byte*>(bytes.data()), &status);
    if (status != CL_SUCCESS) {
        return std::nullopt;
    }
    device.counters->add(&Statistics::bytes_wrapped, bytes.size());
    Loan loan{.buffer = own({.handle = memory, .bytes = bytes.size()})};
    if (writable) {
        // A driver that made a copy writes it back when the buffer is mapped.
        loan.end = [&device, buffer = loan.buffer] {
            const cl::CommandQueue& queue = device.queue(Lane::compute);
            cl_int mapped = CL_SUCCESS;
            std::byte* address = map(queue, *buffer, CL_FALSE, CL_MAP_READ, mapped);
            check(mapped, "fetch the result");
            check(unmap(queue, *buffer, address), "fetch the result");
        };
    }
    return loan;
}

} // namespace

SharedBuffer make_buffer(Device& device, std::size_t bytes, bool mapped) {
    const cl_mem_flags flags =
        CL_MEM_READ_WRITE | (mapped || device.info.shares_memory ? CL_MEM_ALLOC_HOST_PTR : 0);
    const std::string action = "allocate " + format_bytes(bytes);
    cl_int status = CL_SUCCESS;
    Buffer buffer{.handle = clCreateBuffer(device.context(), flags, bytes, nullptr, &status),
                  .bytes = bytes};
    check(status, action);
    // Not the compute lane, where mapping would wait for kernels.
    const cl::CommandQueue& queue = device.queue(Lane::upload);
    if (mapped) {
        buffer.host = map(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, status);
        if (status != CL_SUCCESS) {
            clReleaseMemObject(handle(buffer));
            check(status, action);
        }
    }
    device.counters->allocated(bytes);
    return own(buffer, [&queue, &counters = *device.counters](const Buffer& freed) {
        if (freed.host != nullptr && !freed.unmapped) {
            unmap(queue, freed, freed.host);
            queue.finish();
        }
        counters.freed(freed.bytes);
    });
}

std::size_t available_memory(const Device& device) {
    // The display, the driver and other programs need the rest.
    std::size_t share = device.info.memory / 10 * 6;
    if (device.info.shares_memory) {
        share = std::min(share, physical_memory() / 2);
    }
    // However many images are resident, a run is left enough to work in tiles.
    return std::max(share - std::min(share, device.device_memory.bytes_in_use()), share / 16);
}

std::vector<SharedBuffer> allocate(Device& device, std::span<const std::size_t> sizes,
                                   std::size_t budget) {
    return device.device_memory.take(sizes, budget, device.shared_from_this());
}

SharedBuffer allocate_mapped(Device& device, std::size_t bytes) {
    return device.host_memory.take({&bytes, 1}, physical_memory() / 8, device.shared_from_this())
        .front();
}

std::shared_ptr<void> allocate_image(Device& device, std::size_t bytes) {
    const std::size_t pages = (bytes + page_size - 1) / page_size * page_size;
    // Pinned memory cannot be swapped out, and too much of it starves the system.
    if (!driver_is_usable() || pages > device.info.largest_buffer ||
        device.host_memory.bytes_in_use() + pages > physical_memory() / 4 ||
        (device.info.shares_memory && !device.quirks.stable_mappings)) {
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
        device.host_images[buffer->host] = {.buffer = buffer.get()};
    }
    return {buffer->host, [&device, buffer](void*) {
                if (driver_is_usable()) {
                    const std::lock_guard lock(device.mutex);
                    device.host_images.erase(buffer->host);
                }
            }};
}

bool is_mapped(Device& device, std::span<const std::byte> bytes) {
    const std::lock_guard lock(device.mutex);
    return find_image(device, bytes) != nullptr;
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

std::optional<Loan> borrow(Device& device, std::span<const std::byte> bytes, bool writable) {
    if (!device.info.shares_memory || bytes.size() > device.info.largest_buffer) {
        return std::nullopt;
    }
    {
        const std::lock_guard lock(device.mutex);
        if (HostImage* image = find_image(device, bytes)) {
            return lend_mapped(device, *image, bytes);
        }
    }
    return device.quirks.wraps ? wrap(device, bytes, writable) : std::nullopt;
}

} // namespace climg::device
