#include "device/probe.hpp"

#include "core/memory.hpp"
#include "device/program.hpp"
#include "device/state.hpp"

namespace climg::device {

struct Probe::Driver {
    explicit Driver(Device& device)
        : queue(device.queue(Lane::compute).handle(), true),
          checked(queue, device.quirks.waits_report_failures), context(device.context),
          group(static_cast<std::size_t>(tunings_for(device.info).front().group)) {
        // A group copies one page.
        const std::string source = Program("probe/increment.cl", static_cast<int>(group))
                                       .define("STEPS", page_size / sizeof(cl_uint4) / group)
                                       .source();
        cl_int status = CL_SUCCESS;
        const cl::Program program(context, source, false, &status);
        check(status, "compile the probe");
        check(program.build({queue.getInfo<CL_QUEUE_DEVICE>()}, "-cl-std=CL1.2 -w"),
              "compile the probe");
        increment_kernel = cl::Kernel(program, "increment", &status);
        check(status, "create the probe's kernel");
        idle_kernel = cl::Kernel(program, "idle", &status);
        check(status, "create the probe's kernel");
    }

    [[nodiscard]] cl::Buffer allocate(cl_mem_flags flags, std::size_t bytes,
                                      void* host = nullptr) const {
        cl_int status = CL_SUCCESS;
        cl::Buffer buffer(context, flags, bytes, host, &status);
        check(status, "allocate " + format_bytes(bytes));
        return buffer;
    }

    void launch(const cl::Kernel& kernel, std::size_t groups) {
        checked.post("run the probe", [&](cl_command_queue native, cl_event* event) {
            const std::size_t items = groups * group;
            return clEnqueueNDRangeKernel(native, kernel(), 1, nullptr, &items, &group, 0, nullptr,
                                          event);
        });
    }

    void increment(const cl::Buffer& from, const cl::Buffer& to, std::size_t bytes) {
        check(increment_kernel.setArg(0, from), "set a kernel's argument");
        check(increment_kernel.setArg(1, to), "set a kernel's argument");
        launch(increment_kernel, bytes / page_size);
    }

    void finish() { checked.finish(); }

    cl::CommandQueue queue;
    /// The same queue. A kernel that failed would pass for a very fast one.
    Queue checked;
    cl::Context context;
    std::size_t group;
    cl::Kernel increment_kernel;
    cl::Kernel idle_kernel;
};

namespace {

using Driver = Probe::Driver;

/// The host's end of a channel, in one direction.
class Mailbox {
public:
    /// `access` is how the host maps it.
    Mailbox(Driver& driver, Route route, std::size_t bytes, cl_map_flags access)
        : driver_(driver), bytes_(bytes), access_(access) {
        if (route == Route::read_write || route == Route::wrapped) {
            pages_ = allocate_pages(bytes);
            words_ = pages_.get();
        }
        if (route != Route::read_write) {
            const cl_mem_flags use = access == CL_MAP_READ ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY;
            buffer_ = driver.allocate(use | (pages_ ? CL_MEM_USE_HOST_PTR : CL_MEM_ALLOC_HOST_PTR),
                                      bytes, pages_.get());
            map();
        }
    }
    Mailbox(const Mailbox&) = delete;
    Mailbox& operator=(const Mailbox&) = delete;
    ~Mailbox() {
        if (buffer_() != nullptr && words_ != nullptr) {
            driver_.queue.enqueueUnmapMemObject(buffer_, words_);
        }
        driver_.queue.finish();
    }

    [[nodiscard]] std::span<std::uint32_t> words() const {
        return {static_cast<std::uint32_t*>(words_), bytes_ / sizeof(std::uint32_t)};
    }

    /// Gives the buffer to the device, until the next map().
    const cl::Buffer& unmap() {
        check(driver_.queue.enqueueUnmapMemObject(buffer_, std::exchange(words_, nullptr)),
              "unmap a buffer");
        return buffer_;
    }

    void map() {
        cl_int status = CL_SUCCESS;
        words_ = driver_.queue.enqueueMapBuffer(buffer_, CL_TRUE, access_, 0, bytes_, nullptr,
                                                nullptr, &status);
        check(status, "map a buffer");
    }

private:
    Driver& driver_;
    std::size_t bytes_;
    cl_map_flags access_;
    std::shared_ptr<void> pages_;
    cl::Buffer buffer_;
    void* words_ = nullptr;
};

class RouteChannel final : public Channel {
public:
    RouteChannel(std::shared_ptr<Driver> driver, Route route, std::size_t bytes)
        : driver_(std::move(driver)), bytes_(bytes),
          outbox_(*driver_, route, bytes, CL_MAP_WRITE_INVALIDATE_REGION),
          inbox_(*driver_, route, bytes, CL_MAP_READ),
          kept_(driver_->allocate(CL_MEM_READ_WRITE, bytes)) {
        if (route == Route::read_write || route == Route::pinned) {
            landing_ = driver_->allocate(CL_MEM_READ_WRITE, bytes);
        }
    }

    std::span<std::uint32_t> outbox() override { return outbox_.words(); }

    void send() override {
        if (copies()) {
            check(driver_->queue.enqueueWriteBuffer(landing_, CL_FALSE, 0, bytes_,
                                                    outbox_.words().data()),
                  "write a buffer");
            driver_->increment(landing_, kept_, bytes_);
        } else {
            driver_->increment(outbox_.unmap(), kept_, bytes_);
            outbox_.map();
        }
        driver_->finish();
    }

    std::span<const std::uint32_t> receive() override {
        if (copies()) {
            driver_->increment(kept_, landing_, bytes_);
            check(driver_->queue.enqueueReadBuffer(landing_, CL_TRUE, 0, bytes_,
                                                   inbox_.words().data()),
                  "read a buffer");
        } else {
            driver_->increment(kept_, inbox_.unmap(), bytes_);
            inbox_.map();
        }
        return inbox_.words();
    }

private:
    [[nodiscard]] bool copies() const { return landing_() != nullptr; }

    std::shared_ptr<Driver> driver_;
    std::size_t bytes_;
    Mailbox outbox_;
    Mailbox inbox_;
    cl::Buffer kept_;
    cl::Buffer landing_; ///< The device's end of a copy.
};

} // namespace

Probe::Probe(Device& device) : driver_(std::make_shared<Driver>(device)) {}

std::function<void()> Probe::launch() const {
    return [driver = driver_] {
        driver->launch(driver->idle_kernel, 1);
        driver->finish();
    };
}

std::function<void()> Probe::copy(std::size_t bytes) const {
    const cl::Buffer from = driver_->allocate(CL_MEM_READ_WRITE, bytes);
    const cl::Buffer to = driver_->allocate(CL_MEM_READ_WRITE, bytes);
    // Pages that were never written may all be one page of zeros, which stays in the cache.
    driver_->increment(to, from, bytes);
    return [driver = driver_, from, to, bytes] {
        driver->increment(from, to, bytes);
        driver->finish();
    };
}

std::unique_ptr<Channel> Probe::open(Route route, std::size_t bytes) const {
    return std::make_unique<RouteChannel>(driver_, route, bytes);
}

} // namespace climg::device
