#pragma once

// The only place that includes OpenCL's C++ header. Version 1.2 is all that Apple has.

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#ifndef CL_SILENCE_DEPRECATION
#define CL_SILENCE_DEPRECATION
#endif
#include <CL/opencl.hpp>

#include <string_view>

namespace climg::device {

/// Throws OutOfMemory or DeviceError unless `status` is success. `action` follows "cannot".
void check(cl_int status, std::string_view action);

/// A context's callback. Apple's driver explains its errors only this way, so the next error that
/// check() throws quotes the report.
void CL_CALLBACK note_report(const char* report, const void*, std::size_t, void*);

} // namespace climg::device
