#include "core/views.hpp"
#include "engine/runtime.hpp"

#include <cstdlib>

namespace climg {
namespace {

using engine::Input;
using engine::Output;
using engine::Runtime;

std::shared_ptr<Runtime> open(const ContextOptions& options) {
    const char* variable = std::getenv("CLIMG_DEVICE");
    const std::string_view selector =
        trim(options.device.empty() && variable != nullptr ? variable : options.device.c_str());
    auto counters = std::make_shared<device::Counters>();
    const auto device = device::open(selector, counters);
    auto runtime = std::make_shared<Runtime>(device, std::move(counters), options);
    if (!device && selector.empty()) {
        runtime->notice("no OpenCL device was found, so the CPU path is used");
    }
    return runtime;
}

void run_on_views(Runtime& runtime, const Operation& operation, std::span<const Input> inputs,
                  const std::function<Output(const ImageInfo&)>& make_output,
                  const RunOptions& options) {
    std::vector<ImageInfo> infos;
    for (const Input& input : inputs) {
        infos.push_back(std::get<ConstImageView>(input).info());
    }
    const auto turn = runtime.catch_up(options);
    runtime.run(operation, infos, inputs, make_output, options);
}

} // namespace

Context::Context() : Context(ContextOptions{}) {}
Context::Context(std::string_view device)
    : Context(ContextOptions{.device = std::string(device)}) {}
Context::Context(int device) : Context(text(device)) {}
Context::Context(const ContextOptions& options) : Context(open(options)) {}
Context::Context(std::shared_ptr<Runtime> runtime) : runtime_(std::move(runtime)) {}

Image Context::run(const Operation& operation, const ConstImageView& input,
                   const RunOptions& options) const {
    return run(operation, std::vector{input}, options);
}

void Context::run(const Operation& operation, const ConstImageView& input, const ImageView& output,
                  const RunOptions& options) const {
    run(operation, std::vector{input}, output, options);
}

void Context::run(const Operation& operation, Source& input, Sink& output,
                  const RunOptions& options) const {
    run(operation, std::vector{std::ref(input)}, output, options);
}

Image Context::run(const Operation& operation, const std::vector<ConstImageView>& inputs,
                   const RunOptions& options) const {
    Image result;
    const auto make_output = [&](const ImageInfo& info) {
        result = Image::uninitialized(info, allocator());
        return Output(result.view());
    };
    run_on_views(*runtime_, operation, std::vector<Input>(inputs.begin(), inputs.end()),
                 make_output, options);
    return result;
}

void Context::run(const Operation& operation, const std::vector<ConstImageView>& inputs,
                  const ImageView& output, const RunOptions& options) const {
    std::vector<Input> ports(inputs.begin(), inputs.end());
    std::vector<Image> copies;
    const auto make_output = [&](const ImageInfo& info) {
        engine::check_output(output, info);
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            if (may_overlap(inputs[i], output)) {
                ports[i] = ConstImageView(copies.emplace_back(inputs[i]).view());
            }
        }
        return Output(output);
    };
    run_on_views(*runtime_, operation, ports, make_output, options);
}

void Context::run(const Operation& operation,
                  const std::vector<std::reference_wrapper<Source>>& inputs, Sink& output,
                  const RunOptions& options) const {
    std::vector<ImageInfo> infos;
    std::vector<Input> ports;
    for (Source& source : inputs) {
        infos.push_back(source.info());
        ports.emplace_back(&source);
    }
    const auto make_output = [&](const ImageInfo& info) {
        output.open(info);
        return Output(&output);
    };
    auto turn = runtime_->catch_up(options);
    runtime_->run(operation, infos, ports, make_output, options);
    turn.unlock();
    output.commit();
}

void Context::synchronize() const {
    const auto turn = runtime_->take_turn();
    runtime_->backend().finish();
}

Allocator Context::allocator() const {
    if (runtime_->backend().device() == nullptr) {
        return {};
    }
    return [runtime = runtime_](std::size_t bytes) {
        return device::allocate_image(*runtime->backend().device(), bytes);
    };
}

void Context::trim() const {
    const auto turn = runtime_->take_turn();
    runtime_->backend().trim();
}

const DeviceInfo& Context::device() const {
    return runtime_->backend().info();
}

std::vector<std::string> Context::variants() const {
    return runtime_->variants();
}

Statistics Context::statistics() const {
    return runtime_->counters().read();
}

void Context::reset_statistics() const {
    runtime_->counters().reset();
}

} // namespace climg
