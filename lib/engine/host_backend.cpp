#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "engine/backend.hpp"

namespace climg::engine {
namespace {

template <class View> BasicWindow<View> window_of(const device::Tile& tile) {
    if (tile.buffer == nullptr) {
        // An input that is not needed, or the output of a fold. A view must point somewhere.
        static std::byte untouched{};
        const Shape shape = tile.shape().pixels() > 0 ? tile.shape() : Shape{};
        return {View(&untouched, {.shape = shape}, Strides{}), tile.window.origin, tile.whole};
    }
    const auto pixel = static_cast<Index>(size_of(tile.type));
    Strides strides;
    for (const Axis axis : all_axes) {
        strides[axis] = tile.strides[axis] * pixel;
    }
    return {View(tile.buffer->host + tile.offset * pixel,
                 {.shape = tile.shape(), .type = tile.type}, strides),
            tile.window.origin, tile.whole};
}

class HostBackend final : public Backend {
public:
    explicit HostBackend(std::shared_ptr<device::Counters> counters)
        : counters_(std::move(counters)) {}

    [[nodiscard]] const DeviceInfo& info() const override { return info_; }
    [[nodiscard]] device::Device* device() const override { return nullptr; }
    [[nodiscard]] std::size_t available_memory() const override { return physical_memory() / 2; }

    std::vector<device::SharedBuffer> allocate(std::span<const std::size_t> sizes,
                                               std::size_t /*budget*/) override {
        std::vector<device::SharedBuffer> buffers;
        for (const std::size_t bytes : sizes) {
            const std::shared_ptr<void> memory = allocate_pages(bytes);
            counters_->allocated(bytes);
            buffers.emplace_back(
                new device::Buffer{.host = static_cast<std::byte*>(memory.get()), .bytes = bytes},
                [memory, counters = counters_](const device::Buffer* buffer) {
                    counters->freed(buffer->bytes);
                    delete buffer;
                });
        }
        return buffers;
    }

    std::optional<device::Loan> borrow(std::span<const std::byte> bytes,
                                       bool /*writable*/) override {
        const device::Buffer buffer{.host = const_cast<std::byte*>(bytes.data()),
                                    .bytes = bytes.size()};
        return device::Loan{.buffer = std::make_shared<device::Buffer>(buffer)};
    }

    void trim() override {}

    void upload(device::Lane /*lane*/, const device::Producer& from, const device::Buffer& to,
                std::size_t /*budget*/) override {
        device::move_directly(from, to.host);
    }

    void download(device::Lane /*lane*/, const device::Buffer& from, const device::Consumer& to,
                  std::size_t /*budget*/) override {
        device::move_directly(to, from.host);
    }

    void run(const Step& step, Tiles inputs, const device::Tile& output,
             const device::Buffer* /*scratch*/,
             const std::function<void(double)>& /*pause*/) override {
        std::vector<InputWindow> windows;
        for (const device::Tile& input : inputs) {
            windows.push_back(window_of<ConstImageView>(input));
        }
        step.on_host(windows, window_of<ImageView>(output));
    }

    std::shared_ptr<const device::Batch> submit() override { return nullptr; }
    void finish() override {}
    bool wait_a_moment() override { return false; }
    [[nodiscard]] std::uint64_t failures() const override { return 0; }

private:
    std::shared_ptr<device::Counters> counters_;
    DeviceInfo info_{.name = "CPU path",
                     .platform = "libclimg",
                     .compute_units = thread_count(),
                     .memory = physical_memory(),
                     .largest_buffer = physical_memory(),
                     .has_double = true,
                     .shares_memory = true};
};

} // namespace

std::unique_ptr<Backend> host_backend(std::shared_ptr<device::Counters> counters) {
    return std::make_unique<HostBackend>(std::move(counters));
}

} // namespace climg::engine
