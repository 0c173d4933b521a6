#pragma once

#include "core/text.hpp"

#include <climg/context.hpp>
#include <climg/error.hpp>

#include <cstdlib>

/// A new context on the device that CLIMG_DEVICE names, or else the best one. Without OpenCL it
/// throws, so that no test passes quietly on the CPU path, unless that was asked for by name.
/// It waits for the compiler, so that tests reach the kernels that are made for their parameters.
inline climg::Context new_device(climg::ContextOptions options = {}) {
    options.compile_in_background = false;
    climg::Context context(options);
    const char* asked = std::getenv("CLIMG_DEVICE");
    const bool wants_cpu_path = asked != nullptr && climg::lowercase(asked) == "reference";
    if (context.device().kind == climg::DeviceKind::reference && !wants_cpu_path) {
        throw climg::DeviceError("the tests need an OpenCL device, such as PoCL, and found none");
    }
    return context;
}

/// One such context for a whole program, so that each kernel is built once.
inline const climg::Context& device() {
    // Never destroyed: some drivers crash when objects are released during exit.
    static const auto* context = new climg::Context(new_device());
    return *context;
}

inline climg::Context cpu_path() {
    return climg::Context("reference");
}
