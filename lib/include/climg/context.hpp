#pragma once

#include <climg/device.hpp>
#include <climg/export.hpp>
#include <climg/image.hpp>
#include <climg/log.hpp>
#include <climg/operation.hpp>
#include <climg/stream.hpp>
#include <climg/table.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace climg {

namespace engine {
struct Access;
struct Resident;
class Runtime;
} // namespace engine

/// How to do work that calls for doubles: float64 pixels, and interpolation of wide integers.
enum class Precision {
    automatic, ///< In double where the device has it, otherwise in float with one notice.
    float32,   ///< In float on every device.
    float64,   ///< In double, or not at all: DeviceError on a device without it.
};

struct ContextOptions {
    /// An index into devices(), "gpu", "cpu", part of a device's or platform's name, or "reference"
    /// for the CPU path. Empty means the variable CLIMG_DEVICE, or else the best device.
    std::string device = {};
    Precision precision = Precision::automatic;
    /// The most working memory of a run in bytes, not counting the caller's own images.
    /// Idle pooled memory stays within it too. 0 means a safe share of the machine's.
    std::size_t memory = 0;
    Log log = {};
    /// The fastest kernels are compiled for one radius or sigma, which takes up to a second. If
    /// this is set, a general kernel gives the same answer meanwhile. Otherwise the first run
    /// waits, which is quicker for a program that runs each operation only once.
    bool compile_in_background = true;
};

struct RunOptions {
    /// Called on the caller's thread with the fraction done. Returning false throws Cancelled.
    std::function<bool(double done)> progress = {};
    /// Replaces ContextOptions::memory unless 0.
    std::size_t memory = 0;
    /// One of Context::variants(), to use it and no other. Empty means the first that works.
    std::string variant = {};
};

/// What a context has done since it was made, or since reset_statistics().
struct Statistics {
    std::uint64_t bytes_uploaded = 0;   ///< Copied from the host to the device.
    std::uint64_t bytes_downloaded = 0; ///< Copied from the device to the host.
    std::uint64_t bytes_staged = 0;  ///< Of those, what passed through a pinned buffer on the way.
    std::uint64_t bytes_wrapped = 0; ///< The caller's memory lent to the driver, which may copy.
    std::uint64_t allocations = 0;   ///< Buffers that the pool had to ask the driver for.
    std::uint64_t bytes_held = 0;    ///< In buffers now, whether in use or pooled.
    std::uint64_t peak_bytes_held = 0;
    std::uint64_t compiles = 0;
    double compile_seconds = 0;
    std::uint64_t launches = 0;
    std::uint64_t tiles = 0;
    std::uint64_t retries = 0; ///< Runs started again with smaller tiles or a plainer variant.
    /// What the steps of the runs are planned to read and write in the device's memory. Dividing it
    /// by the next figure says how far they are from one pass, on any hardware.
    std::uint64_t bytes_planned = 0;
    /// What those runs would move if they only read their inputs once, and wrote their results.
    std::uint64_t bytes_least = 0;
};

/// An immutable image on a device. Copies share the pixels, and keep their context alive.
class CLIMG_API DeviceImage {
public:
    /// An image without pixels, to assign to later. Downloading it, or running an operation on it,
    /// throws InvalidArgument.
    DeviceImage() = default;

    [[nodiscard]] bool empty() const { return !resident_; }
    [[nodiscard]] const ImageInfo& info() const;
    [[nodiscard]] const Shape& shape() const { return info().shape; }
    [[nodiscard]] PixelType type() const { return info().type; }

    /// Waits for the pixels. An error in the work that made them is thrown here.
    [[nodiscard]] Image download() const;
    void download(const ImageView& output) const;

private:
    friend engine::Access;
    explicit DeviceImage(std::shared_ptr<const engine::Resident> resident);

    std::shared_ptr<const engine::Resident> resident_;
};

/// An input of a run, wherever it lies: in host memory, on the device, or behind a Source. Like a
/// view, it does not keep host pixels or a source alive.
class AnyImage {
public:
    AnyImage(const Image& image) : image_(image.view()) {}
    AnyImage(const ImageView& view) : image_(ConstImageView(view)) {}
    AnyImage(const ConstImageView& view) : image_(view) {}
    AnyImage(const DeviceImage& image) : image_(image) {}
    AnyImage(Source& source) : image_(&source) {}

private:
    friend engine::Access;

    std::variant<ConstImageView, DeviceImage, Source*> image_;
};

/// A device with its queue, compiled kernels and pooled memory. Copies share all that, and so may
/// threads, whose runs then take turns. A child of fork() cannot use OpenCL once its parent has.
class CLIMG_API Context {
public:
    /// The device that CLIMG_DEVICE names, or else the best one, or else the CPU path.
    Context();
    /// See ContextOptions::device. Throws InvalidArgument, listing what exists, if nothing matches.
    explicit Context(std::string_view device);
    explicit Context(int device);
    explicit Context(const ContextOptions& options);

    /// Host to host, in tiles if need be. The result comes from allocator().
    [[nodiscard]] Image run(const Operation& operation, const ConstImageView& input,
                            const RunOptions& options = {}) const;

    /// Into the caller's memory, which must have the result's shape and type. It may overlap the
    /// input, at the price of a copy.
    void run(const Operation& operation, const ConstImageView& input, const ImageView& output,
             const RunOptions& options = {}) const;

    /// On the device. Nothing waits until DeviceImage::download() or synchronize(), except that
    /// a kernel is compiled on first use, and timed in its first long launch, and that an operation
    /// which must see all pixels first, such as Threshold, waits for them.
    [[nodiscard]] DeviceImage run(const Operation& operation, const DeviceImage& input,
                                  const RunOptions& options = {}) const;

    /// From file to file, say, within the memory budget. Reading, computing and writing overlap.
    void run(const Operation& operation, Source& input, Sink& output,
             const RunOptions& options = {}) const;

    /// The same four, for operations on several images.
    [[nodiscard]] Image run(const Operation& operation, const std::vector<ConstImageView>& inputs,
                            const RunOptions& options = {}) const;
    void run(const Operation& operation, const std::vector<ConstImageView>& inputs,
             const ImageView& output, const RunOptions& options = {}) const;
    [[nodiscard]] DeviceImage run(const Operation& operation,
                                  const std::vector<DeviceImage>& inputs,
                                  const RunOptions& options = {}) const;
    void run(const Operation& operation, const std::vector<std::reference_wrapper<Source>>& inputs,
             Sink& output, const RunOptions& options = {}) const;

    /// For inputs of mixed kinds: `gpu.run(operation, {resident, image, source})`. These are
    /// templates only so that a list of one kind picks the overloads above.
    template <class = void>
    [[nodiscard]] Image run(const Operation& operation, const std::vector<AnyImage>& inputs,
                            const RunOptions& options = {}) const {
        return run_to_image(operation, inputs, options);
    }
    template <class = void>
    void run(const Operation& operation, const std::vector<AnyImage>& inputs,
             const ImageView& output, const RunOptions& options = {}) const {
        run_to_view(operation, inputs, output, options);
    }
    template <class = void>
    void run(const Operation& operation, const std::vector<AnyImage>& inputs, Sink& output,
             const RunOptions& options = {}) const {
        run_to_sink(operation, inputs, output, options);
    }

    /// Runs an operation that gives a table, such as Summarize, or a pipeline that ends in one.
    [[nodiscard]] Table measure(const Operation& operation, const std::vector<AnyImage>& inputs,
                                const RunOptions& options = {}) const;
    template <class = void>
    [[nodiscard]] Table measure(const Operation& operation, const AnyImage& input,
                                const RunOptions& options = {}) const {
        return measure(operation, std::vector{input}, options);
    }

    /// Compiles an operation ahead of time, so that the first frame from a camera does not wait for
    /// the compiler. It rehearses on a made-up image with this shape, type and voxel size, both
    /// from host memory and on the device, and so needs the time and memory of a few runs too.
    void prepare(const Operation& operation, const ImageInfo& input) const;
    void prepare(const Operation& operation, const std::vector<ImageInfo>& inputs) const;

    /// Waits for the kernels that are being compiled in the background. A benchmark calls this
    /// after its first run, so that it times those and not the general ones.
    void wait_for_compiler() const;

    /// Copies pixels to the device. Throws OutOfMemory beyond DeviceInfo::largest_buffer.
    [[nodiscard]] DeviceImage upload(const ConstImageView& image) const;
    /// Takes the image over, with no copy where the device shares the host's memory.
    [[nodiscard]] DeviceImage upload(Image&& image) const;

    /// Waits for all work on resident images, and throws if any failed.
    void synchronize() const;

    /// Pooled memory for images: used in place where the device shares the host's memory, and
    /// pinned where it does not. Beyond the largest buffer it is ordinary memory.
    [[nodiscard]] Allocator allocator() const;

    /// Returns idle pooled memory to the system.
    void trim() const;

    [[nodiscard]] const DeviceInfo& device() const;

    /// The sets of kernels that this device can run, fastest first.
    [[nodiscard]] std::vector<std::string> variants() const;

    [[nodiscard]] Statistics statistics() const;
    void reset_statistics() const;

private:
    friend engine::Access;
    explicit Context(std::shared_ptr<engine::Runtime> runtime);

    [[nodiscard]] Image run_to_image(const Operation& operation,
                                     const std::vector<AnyImage>& inputs,
                                     const RunOptions& options) const;
    void run_to_view(const Operation& operation, const std::vector<AnyImage>& inputs,
                     const ImageView& output, const RunOptions& options) const;
    void run_to_sink(const Operation& operation, const std::vector<AnyImage>& inputs, Sink& output,
                     const RunOptions& options) const;

    std::shared_ptr<engine::Runtime> runtime_;
};

} // namespace climg
