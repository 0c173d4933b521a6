#pragma once

#include <climg/export.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace climg {

/// Kinds of device, the most preferred first. `reference` is the CPU path: plain C++, no OpenCL.
enum class DeviceKind { discrete_gpu, integrated_gpu, accelerator, cpu, reference };

struct DeviceInfo {
    int index = -1; ///< The place in devices(), which selects it. -1 if it is not listed there.
    DeviceKind kind = DeviceKind::reference;
    std::string name = {};
    std::string platform = {};
    std::string vendor = {};
    std::string version = {}; ///< Of OpenCL.
    std::string driver = {};
    int compute_units = 0;
    std::size_t memory = 0;         ///< Bytes in all.
    std::size_t largest_buffer = 0; ///< Bytes in one allocation, and so in one DeviceImage.
    std::size_t local_memory = 0;   ///< Bytes that a work-group shares.
    std::size_t largest_group = 0;  ///< Work-items in a work-group.
    bool has_double = false;
    bool shares_memory = false; ///< Host and device use the same RAM.
};

/// The usable OpenCL devices of all platforms, best first. A platform that fails is skipped.
CLIMG_API std::vector<DeviceInfo> devices();

/// "discrete GPU", "CPU path" and so on.
CLIMG_API std::string to_string(DeviceKind kind);

} // namespace climg
