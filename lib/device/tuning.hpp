#pragma once

#include <climg/device.hpp>

#include <cstddef>
#include <string_view>
#include <vector>

namespace climg::device {

/// One variant: how kernels are shaped for a device. A tuning never changes what they compute.
struct Tuning {
    std::string_view name = {};
    /// Work-items in a group: 1, which needs no barriers, or a power of two from 32.
    int group = 1;
    /// Neighbours along x that a work-item handles as one vector: 1 or 16.
    int lanes = 1;
    std::size_t local_memory = 0;
    /// Whether a footprint, a width of blur or an ending is worth a program of its own.
    bool specialised = false;
    /// Whether comparing two 16-bit keys in one word is no slower than comparing them apart.
    bool pairs = true;
    /// The 32-bit values that a work-item must stay within, or 0 where spilling some costs little.
    int registers = 128;
    /// About how many work-items it takes to keep the device busy.
    int resident_items = 1;
};

/// Where drivers differ in ways that they do not report.
struct Quirks {
    /// The largest group that kernels really get. 0 if it is the device's.
    std::size_t largest_group = 0;
    /// The loop iterations after which a work-item silently stops. 0 if it never does.
    int loop_limit = 0;
    /// Whether a failed command always makes the next wait fail, so that it needs no event.
    bool waits_report_failures = false;
    /// Whether kernels can work in the caller's memory through CL_MEM_USE_HOST_PTR.
    bool wraps = true;
    /// What the address and the size of such memory must be multiples of, or the driver copies it.
    std::size_t wrapped_alignment = 1;
    std::size_t wrapped_multiple = 1;
    /// Whether two threads may enqueue at once, each on a queue of its own.
    bool thread_safe = true;
    /// Whether an exit handler may wait for the device.
    bool callable_at_exit = true;
    /// Whether it reports a plain access to a word that others change, even a harmless one.
    bool detects_races = false;
};

Quirks quirks_of(const DeviceInfo& device);

/// The variants that a device can run, fastest first.
std::vector<Tuning> tunings_for(const DeviceInfo& device);

} // namespace climg::device
