#include "device/cl.hpp"

#include "core/fork.hpp"
#include "core/text.hpp"

#include <climg/error.hpp>

#include <utility>

namespace climg::device {
namespace {

std::string_view meaning(cl_int status) {
    switch (status) {
    case CL_DEVICE_NOT_AVAILABLE: return "the device is not available";
    case CL_COMPILER_NOT_AVAILABLE: return "the driver has no compiler";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE: return "the device is out of memory";
    case CL_OUT_OF_RESOURCES: return "the device is out of resources";
    case CL_OUT_OF_HOST_MEMORY: return "the driver is out of memory";
    case CL_MAP_FAILURE: return "the driver cannot map the memory";
    case CL_INVALID_BUFFER_SIZE: return "the buffer is too large";
    case CL_BUILD_PROGRAM_FAILURE: return "the compiler failed";
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST: return "earlier work failed";
    case CL_INVALID_WORK_GROUP_SIZE:
    case CL_INVALID_WORK_ITEM_SIZE: return "the work-group is too large";
    default: return "the driver failed";
    }
}

/// Drivers report from threads of their own, and even after a context is released, so there is one
/// place for the whole process, and it is never destroyed.
std::string exchange_report(std::string report) {
    const auto lock = hold_off_fork();
    static auto* const latest = new std::string;
    return std::exchange(*latest, std::move(report));
}

} // namespace

void CL_CALLBACK note_report(const char* report, const void*, std::size_t, void*) {
    exchange_report(report != nullptr ? report : "");
}

void check(cl_int status, std::string_view action) {
    if (status == CL_SUCCESS) {
        return;
    }
    std::string message =
        text("cannot ", action, ": ", meaning(status), " (OpenCL error ", status, ')');
    if (const std::string report = exchange_report({}); !report.empty()) {
        message += text("; the driver reported ", quote(trim(report)));
    }
    switch (status) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_RESOURCES:
    case CL_OUT_OF_HOST_MEMORY:
    case CL_MAP_FAILURE:
    case CL_INVALID_BUFFER_SIZE: throw OutOfMemory(message);
    default: throw DeviceError(message);
    }
}

} // namespace climg::device
