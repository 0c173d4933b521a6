#pragma once

#include "device/buffer.hpp"

// OpenCL survives neither fork() nor the destructors that run at exit.

namespace climg::device {

/// To be called before using the driver. Throws DeviceError in a child of a process that has.
void enter_driver();

/// False in such a child, and once the process is exiting. Objects must then be leaked.
bool driver_is_usable();

/// Lets the device finish its work at exit, before the driver's own state is destroyed.
void finish_at_exit(const std::shared_ptr<Device>& device);

/// To be called when the driver may have made static objects, as compilers do on first use.
/// Exit handlers run newest first, and ours must come before their destructors.
void renew_exit_handler();

} // namespace climg::device
