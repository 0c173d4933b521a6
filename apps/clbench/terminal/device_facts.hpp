#pragma once

#include "clbench/terminal/format.hpp"

#include <climg/device.hpp>

namespace climg::bench {

/// "Apple M1 (integrated GPU, Apple)"
std::string device_title(const DeviceInfo& device);

/// What matters about an OpenCL device.
Facts device_facts(const DeviceInfo& device);

/// The build and the system, with which a bug report begins.
Facts build_facts();

} // namespace climg::bench
