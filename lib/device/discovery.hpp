#pragma once

#include "device/cl.hpp"

#include <climg/device.hpp>

#include <optional>
#include <string_view>

namespace climg::device {

struct Found {
    cl::Device device;
    DeviceInfo info;
};

/// Nothing if the device fails to answer, or cannot compile OpenCL C 1.2.
std::optional<DeviceInfo> describe(const cl::Device& device);

/// The device that a selector names. Nothing means the CPU path.
std::optional<Found> select(std::string_view selector);

} // namespace climg::device
