#include "engine/backend.hpp"

namespace climg::engine {
namespace {

class DeviceBackend final : public Backend {
public:
    explicit DeviceBackend(std::shared_ptr<device::Device> device) : device_(std::move(device)) {}

    [[nodiscard]] const DeviceInfo& info() const override { return device::info(*device_); }
    [[nodiscard]] device::Device* device() const override { return device_.get(); }
    [[nodiscard]] std::size_t available_memory() const override {
        return device::available_memory(*device_);
    }

    std::vector<device::SharedBuffer> allocate(std::span<const std::size_t> sizes,
                                               std::size_t budget) override {
        return device::allocate(*device_, sizes, budget);
    }
    std::optional<device::Loan> borrow(std::span<const std::byte> bytes, bool writable) override {
        return device::borrow(*device_, bytes, writable);
    }
    void trim() override { device::trim(*device_); }

    void upload(device::Lane lane, const device::Producer& from, const device::Buffer& to,
                std::size_t budget) override {
        device::upload(*device_, lane, from, to, budget);
    }
    void download(device::Lane lane, const device::Buffer& from, const device::Consumer& to,
                  std::size_t budget) override {
        device::download(*device_, lane, from, to, budget);
    }

    void run(const Step& step, Tiles inputs, const device::Tile& output,
             const device::Buffer* scratch, const std::function<void(double)>& pause) override {
        step.on_device(device::Launcher(*device_, pause, scratch), inputs, output);
    }
    std::shared_ptr<const device::Batch> submit() override { return device::submit(*device_); }
    void finish() override { device::finish(*device_); }
    bool wait_a_moment() override { return device::wait_a_moment(*device_); }
    [[nodiscard]] std::uint64_t failures() const override { return device::failures(*device_); }

private:
    std::shared_ptr<device::Device> device_;
};

} // namespace

std::unique_ptr<Backend> device_backend(std::shared_ptr<device::Device> device) {
    return std::make_unique<DeviceBackend>(std::move(device));
}

} // namespace climg::engine
