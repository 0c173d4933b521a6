// What goes into a queue, and waiting for it.

#include "layer/state.hpp"

#include <algorithm>

namespace layer {
namespace {

/// A device that fails does no more work, so nothing may still be running once it has said so.
cl_int refusal(cl_command_queue queue) {
    const cl_int fault = fault_at(Fault::enqueue);
    if (fault == CL_DEVICE_NOT_AVAILABLE) {
        REAL(clFinish)(queue);
    }
    return fault;
}

/// What a wait on this queue reports, once the driver has answered it with `result`.
cl_int after_wait(cl_command_queue queue, cl_int result) {
    const Locked state;
    ++state->traffic.waits;
    if (const cl_int fault = fault_at(Fault::lost)) {
        return fault;
    }
    return state->spoiled.erase(queue) > 0 ? CL_MEM_OBJECT_ALLOCATION_FAILURE : result;
}

/// Runs `call` unless a fault is due, and keeps account of the event.
template <class Call>
cl_int enqueue(cl_command_queue queue, cl_bool blocking, cl_event* event, const Call& call) {
    if (const cl_int fault = refusal(queue)) {
        return fault;
    }
    cl_int result = blocking == CL_TRUE ? after_wait(queue, REAL(clFinish)(queue)) : CL_SUCCESS;
    if (result == CL_SUCCESS) {
        result = call();
    }
    if (result == CL_SUCCESS && event != nullptr) {
        track(*event, "event");
    }
    return result;
}

/// A discrete GPU would miss what the host writes, and a shared one may.
cl_int check_unmapped(void* buffer) {
    const Locked state;
    const auto found = state->objects.find(buffer);
    if (found != state->objects.end()) {
        for (const auto& mapping : found->second.mappings) {
            if (mapping.second) {
                return refuse(CL_INVALID_OPERATION, "the device used a buffer mapped for writing");
            }
        }
    }
    return CL_SUCCESS;
}

cl_int check_arguments(cl_kernel kernel) {
    const Locked state;
    for (const auto& argument : state->objects[kernel].arguments) {
        if (const cl_int error = check_unmapped(argument.second)) {
            return error;
        }
    }
    return CL_SUCCESS;
}

cl_int check_limits(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                    const size_t* global, const size_t* local) {
    const auto profile = profile_of(queue);
    if (!profile) {
        return CL_SUCCESS;
    }
    std::size_t group = 1;
    for (cl_uint i = 0; local != nullptr && i < dimensions; ++i) {
        if (local[i] == 0 || global[i] % local[i] != 0 || (i == 2 && local[i] > 64)) {
            return refuse(CL_INVALID_WORK_GROUP_SIZE, "groups that do not tile their launch");
        }
        group *= local[i];
    }
    if (group > profile->largest_group) {
        return refuse(CL_INVALID_WORK_GROUP_SIZE, "a group of " + std::to_string(group));
    }
    cl_ulong bytes = 0;
    clGetKernelWorkGroupInfo(kernel, nullptr, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes,
                             nullptr);
    if (bytes > profile->local_memory) {
        return refuse(CL_OUT_OF_RESOURCES, std::to_string(bytes) + " bytes of local memory");
    }
    return CL_SUCCESS;
}

void count_launch(cl_uint dimensions, const size_t* global) {
    std::size_t items = 1;
    for (cl_uint i = 0; i < dimensions; ++i) {
        items *= global[i];
    }
    const Locked state;
    ++state->traffic.launches;
    state->traffic.largest_launch = std::max(state->traffic.largest_launch, items);
}

cl_int unreliable(const std::string& function) {
    return refuse(CL_INVALID_OPERATION, function + " is unreliable on Apple's driver");
}

} // namespace
} // namespace layer

using namespace layer;

CLIMG_API cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel,
                                        cl_uint dimensions, const size_t* offset,
                                        const size_t* global, const size_t* local, cl_uint count,
                                        const cl_event* after, cl_event* event) {
    return enqueue(queue, CL_FALSE, event, [&] {
        for (const cl_int error :
             {check_limits(queue, kernel, dimensions, global, local), check_arguments(kernel)}) {
            if (error != CL_SUCCESS) {
                return error;
            }
        }
        count_launch(dimensions, global);
        const bool spoiled = fault_at(Fault::finish) != CL_SUCCESS;
        if (spoiled) {
            Locked()->spoiled.insert(queue);
        }
        if (spoiled || !profile_of(queue).value_or(Profile{}).runs_kernels) {
            return REAL(clEnqueueMarkerWithWaitList)(queue, count, after, event);
        }
        return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, count,
                                            after, event);
    });
}

CLIMG_API cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                      size_t offset, size_t size, const void* host, cl_uint count,
                                      const cl_event* after, cl_event* event) {
    return enqueue(queue, blocking, event, [&] {
        Locked()->traffic.bytes_written += size;
        const cl_int error = check_unmapped(buffer);
        return error != CL_SUCCESS ? error
                                   : REAL(clEnqueueWriteBuffer)(queue, buffer, blocking, offset,
                                                                size, host, count, after, event);
    });
}

CLIMG_API cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                     size_t offset, size_t size, void* host, cl_uint count,
                                     const cl_event* after, cl_event* event) {
    return enqueue(queue, blocking, event, [&] {
        Locked()->traffic.bytes_read += size;
        const cl_int error = check_unmapped(buffer);
        return error != CL_SUCCESS ? error
                                   : REAL(clEnqueueReadBuffer)(queue, buffer, blocking, offset,
                                                               size, host, count, after, event);
    });
}

CLIMG_API cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to,
                                     size_t from_offset, size_t to_offset, size_t size,
                                     cl_uint count, const cl_event* after, cl_event* event) {
    return enqueue(queue, CL_FALSE, event, [&] {
        const cl_int error = std::min(check_unmapped(from), check_unmapped(to));
        return error != CL_SUCCESS
                   ? error
                   : REAL(clEnqueueCopyBuffer)(queue, from, to, from_offset, to_offset, size, count,
                                               after, event);
    });
}

CLIMG_API void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                   cl_map_flags flags, size_t offset, size_t size, cl_uint count,
                                   const cl_event* after, cl_event* event, cl_int* error) {
    void* address = nullptr;
    const cl_int result = enqueue(queue, blocking, event, [&] {
        cl_int status = CL_SUCCESS;
        address = REAL(clEnqueueMapBuffer)(queue, buffer, blocking, flags, offset, size, count,
                                           after, event, &status);
        return status;
    });
    if (error != nullptr) {
        *error = result;
    }
    if (result == CL_SUCCESS) {
        Locked()->objects[buffer].mappings.emplace(address, flags != CL_MAP_READ);
    }
    return address;
}

CLIMG_API cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void* address,
                                         cl_uint count, const cl_event* after, cl_event* event) {
    return enqueue(queue, CL_FALSE, event, [&] {
        {
            const Locked state;
            auto& mappings = state->objects[buffer].mappings;
            if (!mappings.contains(address)) {
                return refuse(CL_INVALID_VALUE, "an address was unmapped that was not mapped");
            }
            mappings.erase(mappings.find(address));
        }
        return REAL(clEnqueueUnmapMemObject)(queue, buffer, address, count, after, event);
    });
}

CLIMG_API cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint count,
                                             const cl_event* after, cl_event* event) {
    return enqueue(queue, CL_FALSE, event,
                   [&] { return REAL(clEnqueueMarkerWithWaitList)(queue, count, after, event); });
}

CLIMG_API cl_int clFinish(cl_command_queue queue) {
    return after_wait(queue, REAL(clFinish)(queue));
}

CLIMG_API cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
    const cl_int result = REAL(clWaitForEvents)(count, events);
    if (result != CL_SUCCESS) {
        return result;
    }
    cl_command_queue queue = nullptr;
    clGetEventInfo(*events, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue, nullptr);
    const cl_int error = after_wait(queue, result);
    if (error == CL_DEVICE_NOT_AVAILABLE) {
        REAL(clFinish)(queue);
    }
    return error;
}

CLIMG_API cl_int clEnqueueFillBuffer(cl_command_queue, cl_mem, const void*, size_t, size_t, size_t,
                                     cl_uint, const cl_event*, cl_event*) {
    return unreliable("clEnqueueFillBuffer");
}

CLIMG_API cl_int clEnqueueReadBufferRect(cl_command_queue, cl_mem, cl_bool, const size_t*,
                                         const size_t*, const size_t*, size_t, size_t, size_t,
                                         size_t, void*, cl_uint, const cl_event*, cl_event*) {
    return unreliable("clEnqueueReadBufferRect");
}

CLIMG_API cl_int clEnqueueWriteBufferRect(cl_command_queue, cl_mem, cl_bool, const size_t*,
                                          const size_t*, const size_t*, size_t, size_t, size_t,
                                          size_t, const void*, cl_uint, const cl_event*,
                                          cl_event*) {
    return unreliable("clEnqueueWriteBufferRect");
}

CLIMG_API cl_int clEnqueueCopyBufferRect(cl_command_queue, cl_mem, cl_mem, const size_t*,
                                         const size_t*, const size_t*, size_t, size_t, size_t,
                                         size_t, cl_uint, const cl_event*, cl_event*) {
    return unreliable("clEnqueueCopyBufferRect");
}
