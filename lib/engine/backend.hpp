#pragma once

#include "device/lending.hpp"
#include "device/memory.hpp"
#include "device/transfer.hpp"
#include "engine/recipe.hpp"

namespace climg::engine {

/// Where tiles live and steps run: an OpenCL device, or the CPU path. The functions mean what
/// their namesakes in lib/device do.
class Backend {
public:
    virtual ~Backend() = default;

    [[nodiscard]] virtual const DeviceInfo& info() const = 0;
    /// Null on the CPU path.
    [[nodiscard]] virtual device::Device* device() const = 0;
    [[nodiscard]] virtual std::size_t available_memory() const = 0;

    virtual std::vector<device::SharedBuffer> allocate(std::span<const std::size_t> sizes,
                                                       std::size_t budget) = 0;
    virtual std::optional<device::Loan> borrow(std::span<const std::byte> bytes, bool writable) = 0;
    virtual void trim() = 0;

    virtual void upload(device::Lane lane, const device::Producer& from, const device::Buffer& to,
                        std::size_t budget) = 0;
    virtual void download(device::Lane lane, const device::Buffer& from, const device::Consumer& to,
                          std::size_t budget) = 0;

    /// `pause` may be called during a long step, with the fraction done.
    virtual void run(const Step& step, Tiles inputs, const device::Tile& output,
                     const device::Buffer* scratch, const std::function<void(double)>& pause) = 0;
    virtual std::shared_ptr<const device::Batch> submit() = 0;
    virtual void finish() = 0;
    virtual bool wait_a_moment() = 0;
    [[nodiscard]] virtual std::uint64_t failures() const = 0;
};

std::unique_ptr<Backend> device_backend(std::shared_ptr<device::Device> device);
std::unique_ptr<Backend> host_backend(std::shared_ptr<device::Counters> counters);

} // namespace climg::engine
