#pragma once

// For applications that use OpenCL themselves. They link OpenCL, and choose its target version.

#include <climg/context.hpp>

#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
#endif

namespace climg::opencl {

/// A Context that enqueues on the application's in-order queue, and so uses its device and its
/// cl_context. It retains the queue. `options.device` is not used.
CLIMG_API Context adopt(cl_command_queue queue, const ContextOptions& options = {});

/// The queue that a Context enqueues on, not retained. Work enqueued here runs in order with the
/// library's. This and the functions below throw InvalidArgument on the CPU path.
CLIMG_API cl_command_queue queue(const Context& context);

/// An image over the dense pixels at the start of a buffer, which it retains and does not copy.
/// Throws InvalidArgument for float64 where the context keeps that as float32.
CLIMG_API DeviceImage wrap(const Context& context, cl_mem buffer, const ImageInfo& info);

/// Like Context::run on resident images, into a buffer that kernels may read and write, and that
/// shares no memory with an input. The result is an image over that buffer.
CLIMG_API DeviceImage run(const Context& context, const Operation& operation,
                          const std::vector<DeviceImage>& inputs, cl_mem output,
                          const RunOptions& options = {});

/// The buffer that starts with an image's dense pixels, not retained. Keep the image for as long as
/// enqueued work reads it, and do not write to it.
CLIMG_API cl_mem buffer(const DeviceImage& image);

} // namespace climg::opencl
