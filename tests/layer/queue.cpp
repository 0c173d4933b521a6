// How a command gets into a queue, and how its end becomes known.

#include "layer/queue.hpp"

#include <algorithm>
#include <thread>

namespace layer {
namespace {

/// A device that fails does no more work, so nothing may still be running once it has said so.
cl_int refusal(cl_command_queue queue) {
    const cl_int fault = fault_at(Fault::enqueue);
    if (fault == CL_DEVICE_NOT_AVAILABLE) {
        REAL(clFinish)(queue);
    }
    return fault;
}

/// What a wait on this queue reports, once the driver has answered it with `result`.
cl_int after_wait(cl_command_queue queue, cl_int result) {
    const auto idle = Locked()->busy_until;
    std::this_thread::sleep_until(idle);
    const Locked state;
    ++state->traffic.waits;
    if (const cl_int fault = fault_at(Fault::lost)) {
        return fault;
    }
    return state->spoiled.erase(queue) > 0 ? CL_MEM_OBJECT_ALLOCATION_FAILURE : result;
}

cl_int error_of_command(cl_event event) {
    const Locked state;
    const auto found = state->objects.find(event);
    return found == state->objects.end() ? CL_SUCCESS : found->second.error;
}

bool any_failed(cl_uint count, const cl_event* events) {
    return std::any_of(events, events + count, error_of_command);
}

/// The error that an accepted command is to end with. One that waits for a failed command fails
/// too.
cl_int doom(const Command& command) {
    if (any_failed(command.count, command.after)) {
        return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
    const Locked state;
    const bool possible = state->injection && state->injection->fault == Fault::command;
    return possible ? fault_at(Fault::command) : CL_SUCCESS;
}

} // namespace

cl_int enqueue(const Command& command, const std::function<cl_int()>& run,
               const std::function<void()>& pretend) {
    cl_command_queue queue = command.queue;
    cl_int result = refusal(queue);
    if (result == CL_SUCCESS && command.blocking == CL_TRUE) {
        result = after_wait(queue, REAL(clFinish)(queue));
    }
    if (result != CL_SUCCESS) {
        return result;
    }
    const cl_int error = doom(command);
    if (error != CL_SUCCESS) {
        pretend();
        result = REAL(clEnqueueMarkerWithWaitList)(queue, 0, nullptr, command.event);
    } else {
        result = run();
    }
    if (result == CL_SUCCESS && command.event != nullptr) {
        track(*command.event, "event");
        Locked()->objects[*command.event].error = error;
    }
    return result;
}

} // namespace layer

using namespace layer;

CLIMG_API cl_int clFinish(cl_command_queue queue) {
    return after_wait(queue, REAL(clFinish)(queue));
}

CLIMG_API cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
    cl_int result = REAL(clWaitForEvents)(count, events);
    if (result != CL_SUCCESS) {
        return result;
    }
    if (any_failed(count, events)) {
        result = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
    cl_command_queue queue = nullptr;
    clGetEventInfo(*events, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue, nullptr);
    const cl_int error = after_wait(queue, result);
    if (error == CL_DEVICE_NOT_AVAILABLE) {
        REAL(clFinish)(queue);
    }
    return error;
}

CLIMG_API cl_int clGetEventInfo(cl_event event, cl_event_info what, size_t room, void* value,
                                size_t* size) {
    const cl_int result = REAL(clGetEventInfo)(event, what, room, value, size);
    if (result == CL_SUCCESS && what == CL_EVENT_COMMAND_EXECUTION_STATUS && value != nullptr) {
        auto& status = *static_cast<cl_int*>(value);
        status = status == CL_COMPLETE ? error_of_command(event) : status;
    }
    return result;
}
