#include "device/tuning.hpp"

#include "core/memory.hpp"

#include <algorithm>
#include <bit>

namespace climg::device {

namespace {

/// See Tuning::registers. OpenCL has no query for it.
int registers_of(const DeviceInfo& gpu) {
    // An H100 has 255, and is quickest in one pass even where it spills some.
    if (gpu.vendor.starts_with("NVIDIA")) {
        return 0;
    }
    // AMD's GPUs have 256, of which their compiler uses more than Intel's. Intel's and Apple's have
    // 128.
    return gpu.vendor.starts_with("Advanced Micro") || gpu.vendor == "AMD" ? 224 : 128;
}

} // namespace

Quirks quirks_of(const DeviceInfo& device) {
    Quirks quirks;
    // On an H100 an event adds 2 us to a command, which is a fifth of a small launch. A failed
    // kernel there ruins its context, and every later wait says so.
    quirks.waits_report_failures = device.platform == "NVIDIA CUDA";
    if (device.kind != DeviceKind::cpu) {
        // Metal takes whole pages of 16 KiB. Intel takes pages of 4 KiB, and whole cache lines.
        const bool apple = device.vendor.starts_with("Apple");
        quirks.wrapped_alignment = apple ? page_size : 4096;
        quirks.wrapped_multiple = apple ? page_size : 64;
    }
    // Mesa 22.3 fails with CL_INVALID_VALUE when the result is fetched.
    quirks.wraps = device.platform != "rusticl";
    // Oclgrind 21.10 keeps the commands of all queues in one map, without a lock.
    quirks.thread_safe = device.platform != "Oclgrind";
    // Its calls use thread-local objects, which die before exit handlers run.
    quirks.callable_at_exit = device.platform != "Oclgrind";
    quirks.detects_races = device.platform == "Oclgrind";
    if (device.name.starts_with("llvmpipe")) {
        quirks.largest_group = 32;
        quirks.loop_limit = 65535;
    }
    return quirks;
}

std::vector<Tuning> tunings_for(const DeviceInfo& device) {
    constexpr std::size_t kib = 1024;
    const Quirks quirks = quirks_of(device);
    std::vector<Tuning> tunings;

    // An Apple M1's limits, on every GPU, so that what is measured is close to what it runs.
    const std::size_t largest =
        std::min(device.largest_group, quirks.largest_group > 0 ? quirks.largest_group : 256);
    // A driver may need some local memory for itself, so no kernel takes the last of it.
    const std::size_t usable = device.local_memory - std::min(device.local_memory, kib);
    const std::size_t local = std::min(usable, 32 * kib);

    // llvmpipe is a CPU that runs groups as a GPU does, and cannot take a strip's long loops.
    if (device.kind == DeviceKind::cpu && quirks.loop_limit == 0) {
        // Strips of rows that stay in the second-level cache, chosen with PoCL on an AMD Zen 4.
        tunings.push_back({.name = "vector",
                           .lanes = 16,
                           .local_memory = std::min(usable, 256 * kib),
                           .specialised = true,
                           .resident_items = 4 * device.compute_units});
    } else if (largest >= 32 && device.local_memory >= 16 * kib) {
        Tuning tuning{.name = "specialised",
                      .group = static_cast<int>(std::bit_floor(largest)),
                      .local_memory = local,
                      .specialised = true,
                      .registers = registers_of(device),
                      .resident_items = 1024 * device.compute_units};
        tunings.push_back(tuning);
        tuning.name = "general";
        tuning.specialised = false;
        tuning.group = std::min(tuning.group, 128);
        tunings.push_back(tuning);
    }
    // One work-item does the loops of a whole group here, which a driver's limit would cut short.
    if (tunings.empty() || quirks.loop_limit == 0) {
        tunings.push_back({.name = "plain",
                           .local_memory = std::min(local, 16 * kib),
                           .resident_items = 4 * device.compute_units});
    }
    return tunings;
}

} // namespace climg::device
