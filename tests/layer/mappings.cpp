// Mapping buffers for the host: in place as PoCL does, or by copying as OpenCL also allows.

#include "layer/queue.hpp"

#include <algorithm>

namespace layer {
namespace {

/// What the host finds where the driver has put nothing.
constexpr std::byte rubbish{0xa5};

bool maps_by_copying(cl_command_queue queue) {
    return profile_of(queue).value_or(Profile{}).maps_by_copying;
}

/// The address of a mapping that is not PoCL's: the host's own memory, or else new memory.
void* place(cl_mem buffer, Mapping& mapping) {
    void* host = Locked()->objects[buffer].host;
    if (host == nullptr) {
        clGetMemObjectInfo(buffer, CL_MEM_HOST_PTR, sizeof host, &host, nullptr);
    }
    if (host != nullptr) {
        return static_cast<std::byte*>(host) + mapping.offset;
    }
    mapping.copy.reset(new std::byte[mapping.size]);
    std::fill_n(mapping.copy.get(), mapping.size, rubbish);
    return mapping.copy.get();
}

/// Takes a mapping off the books, and keeps its copy alive for the caller.
std::optional<Mapping> take_mapping(cl_mem buffer, void* address) {
    const Locked state;
    auto& mappings = state->objects[buffer].mappings;
    const auto found = mappings.find(address);
    return found == mappings.end() ? std::nullopt : std::optional(mappings.extract(found).mapped());
}

/// `keep` is whether what the host wrote reaches the device.
cl_int unmap(cl_command_queue queue, cl_mem buffer, void* address, bool keep, cl_event* event) {
    const std::optional<Mapping> mapping = take_mapping(buffer, address);
    if (!mapping) {
        return refuse(CL_INVALID_VALUE, "an address was unmapped that was not mapped");
    }
    if (!mapping->failed && !maps_by_copying(queue)) {
        return REAL(clEnqueueUnmapMemObject)(queue, buffer, address, 0, nullptr, event);
    }
    if (keep && mapping->writes && !mapping->failed) {
        REAL(clEnqueueWriteBuffer)
        (queue, buffer, CL_TRUE, mapping->offset, mapping->size, address, 0, nullptr, nullptr);
    }
    return REAL(clEnqueueMarkerWithWaitList)(queue, 0, nullptr, event);
}

} // namespace
} // namespace layer

using namespace layer;

CLIMG_API void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                   cl_map_flags flags, size_t offset, size_t size, cl_uint count,
                                   const cl_event* after, cl_event* event, cl_int* error) {
    Mapping mapping{.writes = flags != CL_MAP_READ, .offset = offset, .size = size};
    void* address = nullptr;
    const auto map = [&] {
        cl_int status = CL_SUCCESS;
        if (!maps_by_copying(queue)) {
            address = REAL(clEnqueueMapBuffer)(queue, buffer, blocking, flags, offset, size, count,
                                               after, event, &status);
            return status;
        }
        address = place(buffer, mapping);
        return flags == CL_MAP_WRITE_INVALIDATE_REGION
                   ? REAL(clEnqueueMarkerWithWaitList)(queue, count, after, event)
                   : REAL(clEnqueueReadBuffer)(queue, buffer, blocking, offset, size, address,
                                               count, after, event);
    };
    const cl_int result = enqueue({queue, blocking, count, after, event}, map, [&] {
        mapping.failed = true;
        address = place(buffer, mapping);
    });
    if (error != nullptr) {
        *error = result;
    }
    if (result == CL_SUCCESS) {
        Locked()->objects[buffer].mappings.emplace(address, mapping);
    }
    return address;
}

CLIMG_API cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void* address,
                                         cl_uint count, const cl_event* after, cl_event* event) {
    return enqueue(
        {queue, CL_FALSE, count, after, event},
        [&] { return unmap(queue, buffer, address, true, event); },
        [&] { unmap(queue, buffer, address, false, nullptr); });
}
