#pragma once

#include "layer/layer.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>

/// The loader's function of that name. It is looked up once, since benchmarks run through here too.
#define REAL(function)                                                                             \
    [] {                                                                                           \
        static void* const symbol = dlsym(RTLD_NEXT, #function);                                   \
        return reinterpret_cast<decltype(&(function))>(symbol);                                    \
    }()

namespace layer {

struct Mapping {
    bool writes = false;
    /// The command failed, so it is up to the host whether to unmap.
    bool failed = false;
    std::size_t offset = 0;
    std::size_t size = 0;
    /// Where the driver maps by copying, and has no memory of the host's to copy into.
    std::shared_ptr<std::byte[]> copy = {};
};

struct Object {
    std::string kind;
    int references = 1;
    std::size_t bytes = 0;                        ///< That a buffer owns.
    std::byte* host = nullptr;                    ///< The memory that a buffer is a copy of.
    std::multimap<void*, Mapping> mappings = {};  ///< Of a buffer.
    std::map<cl_uint, void*> arguments = {};      ///< The buffers among a kernel's.
    cl_int error = CL_SUCCESS;                    ///< That an event's command ended with.
    std::function<void(const char*)> report = {}; ///< A context's callback.

    [[nodiscard]] std::size_t live_mappings() const;
};

struct Injection {
    Fault fault;
    int spared;
    bool lasting;
    bool struck = false;
};

struct State {
    Machine machine;
    bool posing = false;
    bool strict = false; ///< Nobody will ask for violations(), so one must end the process.
    std::optional<Injection> injection;
    std::set<cl_command_queue> spoiled; ///< Queues that dropped a launch and have not yet said so.
    std::chrono::steady_clock::time_point busy_until;
    std::map<void*, Object> objects;
    std::vector<std::string> violations;
    Traffic traffic;

    [[nodiscard]] std::size_t bytes_held() const;
};

/// The layer's state, held for as long as this lives. Never wait for the driver with it.
class Locked {
public:
    Locked();
    State* operator->() const { return state_; }

private:
    std::unique_lock<std::recursive_mutex> lock_;
    State* state_;
};

/// Counts a call of this kind. The error that it is to fail with, or CL_SUCCESS.
cl_int fault_at(Fault kind);

/// Records a violation, and returns `error`.
cl_int refuse(cl_int error, const std::string& violation);

/// Starts to keep account of a new object, unless it is null.
void track(void* handle, const char* kind);

/// What a device poses as, if anything.
std::optional<Profile> profile_of(cl_device_id device);
std::optional<Profile> profile_of(cl_context context);
std::optional<Profile> profile_of(cl_command_queue queue);

/// The result of a call that creates nothing.
inline std::nullptr_t fail(cl_int error, cl_int* result) {
    if (result != nullptr) {
        *result = error;
    }
    return nullptr;
}

} // namespace layer
