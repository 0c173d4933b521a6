#include "device/cl.hpp"

#include "core/text.hpp"

#include <climg/error.hpp>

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

} // namespace

void check(cl_int status, std::string_view action) {
    if (status == CL_SUCCESS) {
        return;
    }
    const std::string message =
        text("cannot ", action, ": ", meaning(status), " (OpenCL error ", status, ')');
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
