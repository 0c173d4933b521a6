#include "device/discovery.hpp"
#include "device/process.hpp"
#include "device/state.hpp"

#include <climg/error.hpp>

namespace climg::device {
namespace {

std::shared_ptr<Device> share(DeviceInfo info, const cl::CommandQueue& queue,
                              std::shared_ptr<Counters> counters) {
    const auto close = [](Device* device) {
        if (driver_is_usable()) {
            device->queue(Lane::compute).drain();
            delete device;
        }
    };
    std::shared_ptr<Device> device(new Device(std::move(info), queue, std::move(counters)), close);
    finish_at_exit(device);
    return device;
}

cl::CommandQueue make_queue(const cl::Context& context, const cl::Device& device) {
    cl_int status = CL_SUCCESS;
    cl::CommandQueue queue(context, device, 0, &status);
    check(status, "make a command queue");
    return queue;
}

Pool make_pool(Device& device, bool mapped) {
    return {[&device, mapped](std::size_t bytes) { return make_buffer(device, bytes, mapped); },
            [&device, mapped] { return idle_limit(device, mapped); }};
}

} // namespace

Device::Device(DeviceInfo description, const cl::CommandQueue& compute,
               std::shared_ptr<Counters> counts)
    : info(std::move(description)), quirks(quirks_of(info)), counters(std::move(counts)),
      device(compute.getInfo<CL_QUEUE_DEVICE>()), context(compute.getInfo<CL_QUEUE_CONTEXT>()),
      queues{Queue(compute, quirks.waits_report_failures),
             Queue(make_queue(context, device), quirks.waits_report_failures),
             Queue(make_queue(context, device), quirks.waits_report_failures)},
      device_memory(make_pool(*this, false)), host_memory(make_pool(*this, true)) {}

std::shared_ptr<Device> open(std::string_view selector, std::shared_ptr<Counters> counters) {
    auto found = select(selector);
    if (!found) {
        return nullptr;
    }
    cl_int status = CL_SUCCESS;
    const cl::Context context(found->device, nullptr, note_report, nullptr, &status);
    check(status, "open " + found->info.name);
    return share(std::move(found->info), make_queue(context, found->device), std::move(counters));
}

std::shared_ptr<Device> adopt(void* queue, std::shared_ptr<Counters> counters) {
    enter_driver();
    if (queue == nullptr) {
        throw InvalidArgument("the command queue is null");
    }
    const cl::CommandQueue retained(static_cast<cl_command_queue>(queue), true);
    cl_command_queue_properties properties = 0;
    check(retained.getInfo(CL_QUEUE_PROPERTIES, &properties), "use the command queue");
    if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
        throw InvalidArgument("the command queue is out of order; expected an in-order one");
    }
    auto info = describe(retained.getInfo<CL_QUEUE_DEVICE>());
    if (!info) {
        throw DeviceError("the queue's device cannot compile OpenCL C 1.2");
    }
    auto device = share(std::move(*info), retained, std::move(counters));
    device->queue_is_shared = true;
    return device;
}

const DeviceInfo& info(const Device& device) {
    return device.info;
}

void* share_queue(Device& device) {
    device.queue_is_shared = true;
    return device.queue(Lane::compute).handle();
}

void finish(Device& device) {
    device.queue(Lane::compute).finish();
}

bool wait_a_moment(Device& device) {
    return device.queue(Lane::compute).wait_a_moment();
}

std::uint64_t failures(Device& device) {
    return device.queue(Lane::compute).failures();
}

std::shared_ptr<const Batch> submit(Device& device) {
    return device.queue(Lane::compute).submit();
}

} // namespace climg::device
