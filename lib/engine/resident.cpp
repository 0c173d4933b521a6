#include "core/views.hpp"
#include "device/process.hpp"
#include "engine/loans.hpp"
#include "engine/runtime.hpp"

namespace climg {
namespace engine {
namespace {

/// An Image that kernels read in place for as long as a DeviceImage lives.
struct Adopted {
    explicit Adopted(const std::shared_ptr<Runtime>& owner)
        : runtime(owner), loans(std::make_unique<Loans>(owner->backend())) {}
    Adopted(const Adopted&) = delete;
    Adopted& operator=(const Adopted&) = delete;

    /// Ending the loan waits, which in the middle of another thread's run could swallow its error.
    ~Adopted() { // NOLINT(bugprone-exception-escape): take_turn() throws only after fork()
        if (device::driver_is_usable()) {
            const auto turn = runtime->take_turn();
            loans.reset();
        }
    }

    std::shared_ptr<Runtime> runtime;
    Image image;
    std::unique_ptr<Loans> loans;
    Placed pixels;
};

} // namespace

const Resident& Access::resident(const DeviceImage& image) {
    if (image.empty()) {
        throw InvalidArgument("the resident image is empty; assign it the result of upload or run");
    }
    return *image.resident_;
}

DeviceImage Access::image(const Context& context, ImageInfo info, Placed pixels) {
    return DeviceImage(
        std::make_shared<Resident>(Resident{context.runtime_, std::move(info), std::move(pixels),
                                            context.runtime_->backend().submit()}));
}

DeviceImage Access::run(const Context& context, const Operation& operation,
                        std::span<const DeviceImage> inputs,
                        const std::function<Placed(const ImageInfo&)>& place,
                        const RunOptions& options) {
    const auto turn = context.runtime_->take_turn(options);
    std::vector<ImageInfo> infos;
    std::vector<Input> ports;
    for (const DeviceImage& input : inputs) {
        resident(input).check_for(*context.runtime_);
        infos.push_back(input.info());
        ports.emplace_back(input.resident_->pixels);
    }
    ImageInfo result;
    Placed pixels;
    const auto make_output = [&](const ImageInfo& info) {
        result = info;
        pixels = place(info);
        return Output(pixels);
    };
    context.runtime_->run(operation, infos, ports, make_output, options);
    // Recovering from a fault may have shown that an input was lost.
    for (const DeviceImage& input : inputs) {
        input.resident_->check();
    }
    return image(context, std::move(result), std::move(pixels));
}

} // namespace engine

using engine::Access;
using engine::Placed;

DeviceImage::DeviceImage(std::shared_ptr<const engine::Resident> resident)
    : resident_(std::move(resident)) {}

const ImageInfo& DeviceImage::info() const {
    static const ImageInfo none;
    return empty() ? none : resident_->info;
}

Image DeviceImage::download() const {
    const Context context = Access::context(Access::resident(*this).runtime);
    Image image = Image::uninitialized(info(), context.allocator());
    download(image);
    return image;
}

void DeviceImage::download(const ImageView& output) const {
    engine::Runtime& runtime = *Access::resident(*this).runtime;
    engine::check_output(output, info());
    const auto turn = runtime.take_turn();
    const engine::Output port = output;
    const auto to = engine::consumer(port, info(), runtime.stored(type()), {.shape = shape()});
    runtime.with_room([&] {
        resident_->check();
        runtime.backend().download(device::Lane::compute, *resident_->pixels.buffer, to,
                                   runtime.budget());
    });
}

DeviceImage Context::run(const Operation& operation, const DeviceImage& input,
                         const RunOptions& options) const {
    return run(operation, std::vector{input}, options);
}

DeviceImage Context::run(const Operation& operation, const std::vector<DeviceImage>& inputs,
                         const RunOptions& options) const {
    return Access::run(
        *this, operation, inputs, [&](const ImageInfo& info) { return runtime_->allocate(info); },
        options);
}

DeviceImage Context::upload(const ConstImageView& image) const {
    const auto turn = runtime_->take_turn();
    Placed pixels = runtime_->allocate(image.info());
    const engine::Input port = image;
    const auto from = engine::producer(port, image.info(), runtime_->stored(image.type()),
                                       {.shape = image.shape()});
    runtime_->with_room([&] {
        runtime_->backend().upload(device::Lane::compute, from, *pixels.buffer, runtime_->budget());
    });
    return Access::image(*this, image.info(), std::move(pixels));
}

DeviceImage Context::upload(Image&& image) const {
    const auto turn = runtime_->take_turn();
    const ConstImageView view = image.view();
    runtime_->resident_bytes(view.info());
    const auto adopted = std::make_shared<engine::Adopted>(runtime_);
    const auto placed = adopted->loans->borrow(view, runtime_->stored(view.type()), false);
    adopted->pixels = placed.value_or(Placed{});
    DeviceImage resident =
        placed ? Access::image(*this, view.info(), {{adopted, placed->buffer.get()}})
               : upload(view);
    // Only now, so that the caller still has the image if anything above throws.
    adopted->image = std::move(image);
    return resident;
}

} // namespace climg
