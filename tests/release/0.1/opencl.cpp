// opencl.hpp

#include "release/pins.hpp"

#include <climg/opencl.hpp>

using namespace climg;

TEST_CASE("The OpenCL functions link, and refuse the CPU path and a null queue") {
    const Context context("reference");
    const DeviceImage image = context.upload(Image({.x = 2}, PixelType::uint8));
    cl_command_queue queue = nullptr;
    cl_mem buffer = nullptr;
    WOULD_RETURN(Context, opencl::adopt(queue));
    WOULD_RETURN(Context, opencl::adopt(queue, {.precision = Precision::float32}));
    WOULD_RETURN(cl_command_queue, opencl::queue(context));
    WOULD_RETURN(DeviceImage, opencl::wrap(context, buffer, image.info()));
    WOULD_RETURN(DeviceImage, opencl::run(context, TopHat{}, {image}, buffer));
    WOULD_RETURN(DeviceImage, opencl::run(context, TopHat{}, {image}, buffer, {.memory = 1 << 20}));
    WOULD_RETURN(cl_mem, opencl::buffer(image));
}
