// Launches and copies.

#include "layer/queue.hpp"

#include <algorithm>

namespace layer {
namespace {

/// A discrete GPU would miss what the host writes, and a shared one may.
cl_int check_unmapped(void* buffer) {
    const Locked state;
    const auto found = state->objects.find(buffer);
    if (found != state->objects.end()) {
        for (const auto& mapping : found->second.mappings) {
            if (mapping.second.writes && !mapping.second.failed) {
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
    if (bytes > profile->local_memory - profile->local_memory_taken) {
        return refuse(CL_OUT_OF_RESOURCES, std::to_string(bytes) + " bytes of local memory");
    }
    return CL_SUCCESS;
}

void count_launch(const Profile& profile, cl_uint dimensions, const size_t* global) {
    std::size_t items = 1;
    for (cl_uint i = 0; i < dimensions; ++i) {
        items *= global[i];
    }
    const Locked state;
    ++state->traffic.launches;
    state->traffic.largest_launch = std::max(state->traffic.largest_launch, items);
    if (profile.seconds_an_item > 0) {
        using Clock = std::chrono::steady_clock;
        const std::chrono::duration<double> busy(profile.seconds_an_item *
                                                 static_cast<double>(items));
        state->busy_until = std::max(state->busy_until, Clock::now()) +
                            std::chrono::duration_cast<Clock::duration>(busy);
    }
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
    return enqueue({queue, CL_FALSE, count, after, event}, [&] {
        for (const cl_int error :
             {check_limits(queue, kernel, dimensions, global, local), check_arguments(kernel)}) {
            if (error != CL_SUCCESS) {
                return error;
            }
        }
        const Profile profile = profile_of(queue).value_or(Profile{});
        count_launch(profile, dimensions, global);
        const bool spoiled = fault_at(Fault::finish) != CL_SUCCESS;
        if (spoiled) {
            Locked()->spoiled.insert(queue);
        }
        if (spoiled || !profile.runs_kernels) {
            return REAL(clEnqueueMarkerWithWaitList)(queue, count, after, event);
        }
        return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, count,
                                            after, event);
    });
}

CLIMG_API cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                      size_t offset, size_t size, const void* host, cl_uint count,
                                      const cl_event* after, cl_event* event) {
    return enqueue({queue, blocking, count, after, event}, [&] {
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
    return enqueue({queue, blocking, count, after, event}, [&] {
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
    return enqueue({queue, CL_FALSE, count, after, event}, [&] {
        const cl_int error = std::min(check_unmapped(from), check_unmapped(to));
        return error != CL_SUCCESS
                   ? error
                   : REAL(clEnqueueCopyBuffer)(queue, from, to, from_offset, to_offset, size, count,
                                               after, event);
    });
}

CLIMG_API cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint count,
                                             const cl_event* after, cl_event* event) {
    return enqueue({queue, CL_FALSE, count, after, event},
                   [&] { return REAL(clEnqueueMarkerWithWaitList)(queue, count, after, event); });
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
