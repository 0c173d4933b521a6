#include "device/lending.hpp"

#include "core/axes.hpp"
#include "device/state.hpp"

namespace climg::device {
namespace {

/// The command that maps a whole buffer without waiting. It fails if `after` did.
auto mapping(const Buffer& buffer, cl_map_flags flags, const cl::Event& after) {
    return [&buffer, flags, earlier = after()](cl_command_queue queue, cl_event* event) {
        cl_int status = CL_SUCCESS;
        clEnqueueMapBuffer(queue, handle(buffer), CL_FALSE, flags, 0, buffer.bytes,
                           earlier != nullptr ? 1 : 0, earlier != nullptr ? &earlier : nullptr,
                           event, &status);
        return status;
    };
}

/// The device may only use a buffer while it is unmapped. The caller holds the device's mutex.
Loan lend_image(Device& device, HostImage& image) {
    const Buffer& buffer = *image.buffer;
    Queue& queue = device.queue(Lane::compute);
    if (image.loans == 0) {
        image.lent = queue.post("hand an image to the device", unmapping(buffer, buffer.host));
        buffer.unmapped = true;
    }
    ++image.loans;
    const auto end = [&device, &queue, &image, &buffer] {
        const std::lock_guard lock(device.mutex);
        if (--image.loans == 0) {
            // A driver that keeps a copy must not write it over an image that it never received.
            image.returned = queue.post("take an image back from the device",
                                        mapping(buffer, CL_MAP_READ | CL_MAP_WRITE, image.lent));
            buffer.unmapped = false;
        }
    };
    return {.buffer = {device.shared_from_this(), &buffer}, .end = end};
}

std::optional<Loan> wrap(Device& device, std::span<const std::byte> bytes, bool writable) {
    // An input may be rounded up within its last page. An output may not: a driver that keeps a
    // copy would write those bytes back.
    const auto multiple = static_cast<Index>(device.quirks.wrapped_multiple);
    const auto size = static_cast<std::size_t>(round_up(std::ssize(bytes), multiple));
    auto* address = const_cast<std::byte*>(bytes.data());
    if (reinterpret_cast<std::uintptr_t>(address) % device.quirks.wrapped_alignment != 0 ||
        (writable && size != bytes.size()) || size > device.info.largest_buffer) {
        return std::nullopt;
    }
    cl_int status = CL_SUCCESS;
    cl_mem memory = clCreateBuffer(
        device.context(), CL_MEM_USE_HOST_PTR | (writable ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY),
        size, address, &status);
    if (status != CL_SUCCESS) {
        return std::nullopt;
    }
    device.counters->add(&Statistics::bytes_wrapped, bytes.size());
    Loan loan{.buffer = own({.handle = memory, .bytes = size})};
    if (writable) {
        // A driver that made a copy writes it back when the buffer is mapped.
        loan.end = [&queue = device.queue(Lane::compute), buffer = loan.buffer, address] {
            queue.post("fetch the result", mapping(*buffer, CL_MAP_READ, {}));
            queue.post("fetch the result", unmapping(*buffer, address));
        };
    }
    return loan;
}

} // namespace

std::optional<Loan> borrow(Device& device, std::span<const std::byte> bytes, bool writable) {
    if (!device.info.shares_memory || !device.quirks.wraps) {
        return std::nullopt;
    }
    {
        // Only a whole image is unmapped, since the host may be using the rest of it.
        const std::lock_guard lock(device.mutex);
        const auto found = device.host_images.find(bytes.data());
        if (found != device.host_images.end() && found->second.bytes == bytes.size()) {
            HostImage& image = found->second;
            return image.is_spoiled() ? std::nullopt : std::optional(lend_image(device, image));
        }
    }
    return wrap(device, bytes, writable);
}

} // namespace climg::device
