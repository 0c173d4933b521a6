// The making and releasing of OpenCL objects.

#include "layer/state.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace layer {
namespace {

template <class Handle> Handle tracked(Handle handle, const char* kind) {
    track(handle, kind);
    return handle;
}

void retain(void* handle) {
    const Locked state;
    if (const auto found = state->objects.find(handle); found != state->objects.end()) {
        ++found->second.references;
    }
}

/// Before the driver's release, after which the address could belong to a new object.
void release(void* handle) {
    const Locked state;
    const auto found = state->objects.find(handle);
    if (found == state->objects.end() || --found->second.references > 0) {
        return;
    }
    // A device that is failing may have refused the unmapping.
    if (!found->second.mappings.empty() && !(state->injection && state->injection->struck)) {
        refuse(CL_SUCCESS, "a buffer was released while mapped");
    }
    state->objects.erase(found);
}

/// PoCL has doubles whatever it reports, so their names are taken away.
std::string without_doubles() {
    std::string lines = "#undef cl_khr_fp64\n";
    for (const char* width : {"", "2", "3", "4", "8", "16"}) {
        for (const char* prefix : {"", "as_", "convert_"}) {
            const std::string name = std::string(prefix) + "double" + width;
            lines.append("#undef ").append(name).append("\n#define ").append(name);
            lines.append(" this_device_has_no_doubles\n");
        }
    }
    return lines + "#line 1\n";
}

void save(const std::string& source) {
    if (const char* folder = std::getenv("CLIMG_TEST_SOURCES")) {
        const std::string name = std::to_string(std::hash<std::string>{}(source)) + ".cl";
        std::ofstream(std::filesystem::path(folder) / name) << source;
    }
}

cl_int check_options(std::string_view options) {
    for (const char* bad : {"  ", "-cl-std=CL2", "-cl-std=CL3", "-cl-fast-relaxed-math",
                            "-cl-finite-math-only", "-cl-unsafe-math-optimizations"}) {
        if (options.find(bad) != std::string_view::npos) {
            return refuse(CL_INVALID_BUILD_OPTIONS,
                          std::string("the build options contain '") + bad + "'");
        }
    }
    return CL_SUCCESS;
}

} // namespace
} // namespace layer

using namespace layer;

#define COUNT_REFERENCES(Name, Handle)                                                             \
    CLIMG_API cl_int clRetain##Name(Handle handle) {                                               \
        retain(handle);                                                                            \
        return REAL(clRetain##Name)(handle);                                                       \
    }                                                                                              \
    CLIMG_API cl_int clRelease##Name(Handle handle) {                                              \
        release(handle);                                                                           \
        return REAL(clRelease##Name)(handle);                                                      \
    }

COUNT_REFERENCES(Context, cl_context)
COUNT_REFERENCES(CommandQueue, cl_command_queue)
COUNT_REFERENCES(Program, cl_program)
COUNT_REFERENCES(Kernel, cl_kernel)
COUNT_REFERENCES(MemObject, cl_mem)
COUNT_REFERENCES(Event, cl_event)

CLIMG_API cl_context clCreateContext(const cl_context_properties* properties, cl_uint count,
                                     const cl_device_id* devices,
                                     void (*notify)(const char*, const void*, size_t, void*),
                                     void* user, cl_int* error) {
    return tracked(REAL(clCreateContext)(properties, count, devices, notify, user, error),
                   "context");
}

CLIMG_API cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                                cl_command_queue_properties properties,
                                                cl_int* error) {
    return tracked(REAL(clCreateCommandQueue)(context, device, properties, error), "queue");
}

CLIMG_API cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host,
                                cl_int* error) {
    if (const cl_int fault = fault_at(Fault::allocation)) {
        return fail(fault, error);
    }
    const auto profile = profile_of(context);
    if (profile && size > profile->largest_buffer) {
        return fail(
            refuse(CL_INVALID_BUFFER_SIZE, "a buffer of " + std::to_string(size) + " bytes"),
            error);
    }
    const bool wraps = (flags & CL_MEM_USE_HOST_PTR) != 0;
    const Locked state;
    if (profile && !wraps && state->bytes_held() + size > profile->memory) {
        return fail(CL_MEM_OBJECT_ALLOCATION_FAILURE, error);
    }
    cl_mem buffer = tracked(REAL(clCreateBuffer)(context, flags, size, host, error), "buffer");
    if (buffer != nullptr && !wraps) {
        state->objects[buffer].bytes = size;
        ++state->traffic.allocations;
        state->traffic.peak_bytes = std::max(state->traffic.peak_bytes, state->bytes_held());
    }
    return buffer;
}

CLIMG_API cl_program clCreateProgramWithSource(cl_context context, cl_uint count,
                                               const char** strings, const size_t* lengths,
                                               cl_int* error) {
    std::string source;
    for (cl_uint i = 0; i < count; ++i) {
        const bool terminated = lengths == nullptr || lengths[i] == 0;
        source.append(strings[i], terminated ? std::strlen(strings[i]) : lengths[i]);
    }
    save(source);
    if (const auto profile = profile_of(context); profile && !profile->has_double) {
        source.insert(0, without_doubles());
    }
    const char* whole = source.c_str();
    return tracked(REAL(clCreateProgramWithSource)(context, 1, &whole, nullptr, error), "program");
}

CLIMG_API cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                                const char* options, void (*notify)(cl_program, void*),
                                void* user) {
    if (const cl_int error = check_options(options != nullptr ? options : "")) {
        return error;
    }
    if (const cl_int fault = fault_at(Fault::build)) {
        return fault;
    }
    ++Locked()->traffic.builds;
    // The library would hide a real failure behind a plainer variant.
    const cl_int error = REAL(clBuildProgram)(program, count, devices, options, notify, user);
    return error == CL_SUCCESS ? error : refuse(error, "a program did not compile");
}

CLIMG_API cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* error) {
    if (const cl_int fault = fault_at(Fault::kernel)) {
        return fail(fault, error);
    }
    return tracked(REAL(clCreateKernel)(program, name, error), "kernel");
}

CLIMG_API cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    void* buffer = nullptr;
    if (value != nullptr && size == sizeof(cl_mem)) {
        std::memcpy(&buffer, value, size);
    }
    Locked()->objects[kernel].arguments[index] = buffer;
    return REAL(clSetKernelArg)(kernel, index, size, value);
}
