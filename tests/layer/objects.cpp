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
    if (found->second.live_mappings() > 0 && !(state->injection && state->injection->struck)) {
        refuse(CL_SUCCESS, "a buffer was released while mapped");
    }
    state->objects.erase(found);
}

/// PoCL has doubles whatever it reports, so their names are taken away.
std::string without_doubles() {
    std::string lines;
    for (const char* width : {"", "2", "3", "4", "8", "16"}) {
        for (const char* prefix : {"", "as_", "convert_"}) {
            const std::string name = std::string(prefix) + "double" + width;
            lines.append("#undef ").append(name).append("\n#define ").append(name);
            lines.append(" this_device_has_no_doubles\n");
        }
    }
    return lines;
}

std::string vector_macros() {
    std::string lines;
    for (const std::string scalar :
         {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float", "double"}) {
        for (const char* width : {"2", "3", "4", "8", "16"}) {
            const std::string name = scalar + width;
            lines.append("typedef ").append(name).append(" __").append(name).append(";\n");
            lines.append("#define ").append(name).append(" __").append(name).append("\n");
        }
    }
    return lines;
}

/// What a driver's compiler would have defined before it reads a program.
std::string preamble(const Profile& profile) {
    return (profile.is_apple() ? vector_macros() : "") +
           (profile.has_double ? "" : without_doubles()) +
           (profile.has_double || profile.is_apple() ? "" : "#undef cl_khr_fp64\n") + "#line 1\n";
}

/// Whether a real GPU could use this memory of the host's where it lies.
bool wraps_in_place(const Profile& profile, const void* host, std::size_t size) {
    const std::size_t page = profile.is_apple() ? 16384 : 4096;
    return !profile.gpu || (reinterpret_cast<std::uintptr_t>(host) % page == 0 &&
                            size % (profile.is_apple() ? page : 64) == 0);
}

/// Fails the making of a kernel or buffer, and explains as Apple's driver does.
std::nullptr_t fail_aloud(cl_context context, cl_int fault, cl_int* error) {
    if (const auto report = Locked()->objects[context].report;
        report && profile_of(context).value_or(Profile{}).is_apple()) {
        report("the simulated driver's own words");
    }
    return fail(fault, error);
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
    cl_context context =
        tracked(REAL(clCreateContext)(properties, count, devices, notify, user, error), "context");
    if (context != nullptr && notify != nullptr) {
        Locked()->objects[context].report = [=](const char* words) {
            notify(words, nullptr, 0, user);
        };
    }
    return context;
}

CLIMG_API cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                                cl_command_queue_properties properties,
                                                cl_int* error) {
    return tracked(REAL(clCreateCommandQueue)(context, device, properties, error), "queue");
}

CLIMG_API cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host,
                                cl_int* error) {
    if (const cl_int fault = fault_at(Fault::allocation)) {
        return fail_aloud(context, fault, error);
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
    const bool copies = wraps && profile && profile->maps_by_copying;
    flags ^= copies ? CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR : 0;
    cl_mem buffer = tracked(REAL(clCreateBuffer)(context, flags, size, host, error), "buffer");
    if (buffer != nullptr && copies) {
        state->objects[buffer].host = static_cast<std::byte*>(host);
    }
    if (wraps && profile && !wraps_in_place(*profile, host, size)) {
        ++state->traffic.wraps_copied;
    }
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
    if (const auto profile = profile_of(context)) {
        source.insert(0, preamble(*profile));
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
        cl_context context = nullptr;
        clGetProgramInfo(program, CL_PROGRAM_CONTEXT, sizeof(cl_context), &context, nullptr);
        return fail_aloud(context, fault, error);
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
