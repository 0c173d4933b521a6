#pragma once

#include "device/program.hpp"
#include "device/state.hpp"

namespace climg::device {

/// A kernel from the device's cache, or else compiled now. Throws DeviceError if the driver cannot
/// build it or run it in the program's groups, and does so at once when asked again.
std::shared_ptr<Kernel> find_kernel(Device& device, const Program& program, const char* name,
                                    bool wide_offsets);

} // namespace climg::device
