#include "engine/runtime.hpp"

#include <climg/opencl.hpp>

namespace climg::opencl {
namespace {

using engine::Access;

/// The application sees the bytes, so they cannot be a stand-in for the type that it expects.
void check_type(engine::Runtime& runtime, PixelType type) {
    if (runtime.stored(type) != type) {
        throw InvalidArgument(
            "this context keeps float64 as float32; use float32 in shared buffers");
    }
}

engine::Placed place(engine::Runtime& runtime, cl_mem buffer, const ImageInfo& info,
                     bool writable) {
    check_type(runtime, info.type);
    return {device::retain(runtime.device(), buffer, info.bytes(), writable)};
}

} // namespace

Context adopt(cl_command_queue queue, const ContextOptions& options) {
    auto counters = std::make_shared<device::Counters>();
    const auto device = device::adopt(queue, counters);
    return Access::context(std::make_shared<engine::Runtime>(device, std::move(counters), options));
}

cl_command_queue queue(const Context& context) {
    return static_cast<cl_command_queue>(device::share_queue(Access::runtime(context).device()));
}

DeviceImage wrap(const Context& context, cl_mem buffer, const ImageInfo& info) {
    engine::Runtime& runtime = Access::runtime(context);
    const auto turn = runtime.take_turn();
    return Access::image(context, info, place(runtime, buffer, info, false));
}

DeviceImage run(const Context& context, const Operation& operation,
                const std::vector<DeviceImage>& inputs, cl_mem output, const RunOptions& options) {
    for (const DeviceImage& input : inputs) {
        if (output != nullptr && Access::resident(input).pixels.buffer->handle == output) {
            throw InvalidArgument("the output buffer is also an input; expected another buffer");
        }
    }
    return Access::run(
        context, operation, inputs,
        [&](const ImageInfo& info) { return place(Access::runtime(context), output, info, true); },
        options);
}

cl_mem buffer(const DeviceImage& image) {
    const engine::Resident& resident = Access::resident(image);
    static_cast<void>(resident.runtime->device()); // Throws on the CPU path.
    const auto turn = resident.runtime->take_turn();
    check_type(*resident.runtime, image.type());
    return static_cast<cl_mem>(resident.pixels.buffer->handle);
}

} // namespace climg::opencl
