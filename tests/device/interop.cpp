// An application with its own OpenCL context, queue and buffers.

#include "device/work.hpp"

#include <climg/opencl.hpp>

using namespace climg;

namespace {

/// Made with the C API alone, on the device that libclimg would choose.
class Application {
public:
    Application() {
        cl_device_id device = nullptr;
        const Context chosen;
        clGetCommandQueueInfo(opencl::queue(chosen), CL_QUEUE_DEVICE, sizeof(cl_device_id), &device,
                              nullptr);
        context_ = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
        queue = clCreateCommandQueue(context_, device, 0, nullptr);
    }
    Application(const Application&) = delete;
    Application& operator=(const Application&) = delete;
    ~Application() {
        for (cl_mem buffer : buffers_) {
            clReleaseMemObject(buffer);
        }
        clReleaseCommandQueue(queue);
        clReleaseContext(context_);
    }

    cl_mem allocate(std::size_t bytes, cl_mem_flags flags = CL_MEM_READ_WRITE) {
        return buffers_.emplace_back(clCreateBuffer(context_, flags, bytes, nullptr, nullptr));
    }

    [[nodiscard]] Image read(cl_mem buffer, const ImageInfo& info) const {
        Image image(info);
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, info.bytes(), image.bytes().data(), 0,
                            nullptr, nullptr);
        return image;
    }

    cl_command_queue queue = nullptr;

private:
    cl_context context_ = nullptr;
    std::vector<cl_mem> buffers_;
};

} // namespace

TEST_CASE("operations run on an application's buffers, in order with its own commands") {
    Application application;
    const Image input = sample();
    const Image once = on_cpu_path(filter, input);
    const std::size_t bytes = input.info().bytes();
    cl_mem from = application.allocate(bytes);
    cl_mem to = application.allocate(bytes);

    const Context context = opencl::adopt(application.queue);
    CHECK(opencl::queue(context) == application.queue);
    clEnqueueWriteBuffer(application.queue, from, CL_FALSE, 0, bytes, input.bytes().data(), 0,
                         nullptr, nullptr);
    const DeviceImage result =
        opencl::run(context, filter, {opencl::wrap(context, from, input.info())}, to);
    CHECK(difference(application.read(to, input.info()), once) == "exact");

    const DeviceImage again = context.run(filter, result);
    CHECK(difference(application.read(opencl::buffer(again), input.info()),
                     on_cpu_path(filter, once)) == "exact");
    CHECK(context.statistics().bytes_uploaded + context.statistics().bytes_downloaded == 0);
}

TEST_CASE("a buffer that cannot serve is refused") {
    Application application;
    const Context context = opencl::adopt(application.queue);
    const ImageInfo info{.shape = {.y = 10, .x = 10}};
    cl_mem buffer = application.allocate(100);
    const DeviceImage image = opencl::wrap(context, buffer, info);

    CHECK_THROWS_WITH(opencl::wrap(context, application.allocate(99), info), contains("99 bytes"));
    CHECK_THROWS_AS(opencl::wrap(context, nullptr, info), InvalidArgument);
    CHECK_THROWS_AS(opencl::wrap(Context(), buffer, info), InvalidArgument);
    CHECK_THROWS_AS(opencl::run(context, filter, {image}, buffer), InvalidArgument);
    CHECK_THROWS_AS(
        opencl::run(context, filter, {image}, application.allocate(100, CL_MEM_READ_ONLY)),
        InvalidArgument);
    CHECK_THROWS_AS(opencl::adopt(nullptr), InvalidArgument);
    CHECK_THROWS_AS(opencl::queue(Context("reference")), InvalidArgument);
}
