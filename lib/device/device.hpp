#pragma once

#include "device/buffer.hpp"
#include "device/counters.hpp"
#include "device/program.hpp"

#include <climg/device.hpp>

#include <atomic>
#include <string_view>

namespace climg::device {

/// A device has three in-order queues, so that copies can overlap kernels. Only waiting on the
/// host orders one against another.
enum class Lane { compute, upload, download };

/// The kernels enqueued between two waits. A failure comes to light at the next wait, and spoils
/// whatever followed it, so each resident image remembers the batch that made it.
struct Batch {
    std::atomic<bool> failed = false;
};

/// Opens the device that a selector names; see ContextOptions::device. Null means the CPU path.
std::shared_ptr<Device> open(std::string_view selector, std::shared_ptr<Counters> counters);

/// Opens the device of an application's in-order cl_command_queue, and computes on that queue.
std::shared_ptr<Device> adopt(void* queue, std::shared_ptr<Counters> counters);

const DeviceInfo& info(const Device& device);

/// The cl_command_queue that kernels run on, for an application to enqueue on as well.
void* share_queue(Device& device);

/// Waits for the compute lane's work. Throws if any of it failed.
void finish(Device& device);

/// If finish() could take long, waits for a tenth of a second's work or so, and returns true.
bool wait_a_moment(Device& device);

/// How many waits on the compute lane have thrown.
std::uint64_t failures(Device& device);

/// As tunings_for(), with what only the open device can tell.
std::vector<Tuning> tunings_of(const Device& device);

/// Whether a program has been built, or has failed to build, for images of an ordinary size.
bool is_compiled(const Device& device, const Program& program);

/// Has another thread build it. A launch that needs it sooner waits for that, or builds it itself.
void compile_in_background(Device& device, const Program& program);

/// Waits until that thread has nothing left to do.
void wait_for_compiler(Device& device);

/// Starts the kernels that are enqueued, and returns their batch.
std::shared_ptr<const Batch> submit(Device& device);

} // namespace climg::device
