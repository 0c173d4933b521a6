#include "clbench/commands/commands.hpp"
#include "clbench/commands/transfer_verdict.hpp"
#include "clbench/results/recorder.hpp"
#include "clbench/results/statistics.hpp"
#include "clbench/terminal/device_facts.hpp"
#include "clbench/timing/ceilings.hpp"
#include "clbench/workloads/workloads.hpp"
#include "common/console.hpp"
#include "core/memory.hpp"
#include "device/probe.hpp"
#include "engine/runtime.hpp"

#include <algorithm>
#include <array>
#include <iostream>
#include <numeric>

namespace climg::bench {
namespace {

using device::Route;

constexpr std::array<std::pair<Route, const char*>, 4> routes{{{Route::read_write, "read-write"},
                                                               {Route::pinned, "pinned"},
                                                               {Route::mapped, "mapped"},
                                                               {Route::wrapped, "wrapped"}}};
constexpr const char* kernel_mode = "kernel-alone";

/// One way of moving one size.
struct Crossing {
    std::string name;
    Timing up;
    Timing down;
    bool verified;

    /// A copy happens in every round, but other programs disturb only some.
    [[nodiscard]] Passage best() const { return {name, up.min(), down.min()}; }
};

Crossing time_route(device::Channel& channel, const char* name, const Pace& pace) {
    // Every round carries new words, so that stale ones cannot pass for them.
    std::uint32_t first = 0;
    const auto fill = [&](double) {
        const auto words = channel.outbox();
        std::iota(words.begin(), words.end(), ++first);
    };
    const auto arrived = [&](std::size_t step) {
        const auto words = channel.receive();
        bool right = true;
        for (std::size_t i = 0; i < words.size(); i += step) {
            right = right && words[i] == static_cast<std::uint32_t>(first + i + 2);
        }
        return right;
    };
    fill(0);
    const Timing up = measure([&] { channel.send(); }, pace, fill);
    channel.send();
    bool verified = arrived(1);
    // A driver may put off a copy until a page is touched, so each is read within the timed span.
    const Timing down =
        measure([&] { verified = arrived(page_size / sizeof first) && verified; }, pace);
    return {name, up, down, verified};
}

/// Context::upload() and DeviceImage::download(), which always copy.
Crossing time_library(const Context& context, const char* name, const Allocator& allocator,
                      std::size_t bytes, const Pace& pace) {
    const ImageInfo info{.shape = {.y = static_cast<Index>(bytes / 4096), .x = 512},
                         .type = PixelType::uint64};
    const Image input = random_image(info, allocator);
    Image output(info, allocator);
    const Timing up = measure(
        [&] {
            const DeviceImage resident = context.upload(input);
            context.synchronize();
        },
        pace);
    const DeviceImage resident = context.upload(input);
    const Timing down = measure([&] { resident.download(output); }, pace);
    return {name, up, down,
            std::equal(input.bytes().begin(), input.bytes().end(), output.bytes().begin())};
}

void record(Recorder& recorder, const Crossing& crossing, std::size_t bytes, bool charted) {
    for (const auto& [direction, timing] :
         {std::pair{"up", crossing.up}, {"down", crossing.down}}) {
        recorder.add({.group = text("transfer-", direction, '-', bytes),
                      .mode = crossing.name,
                      .timing = timing,
                      .verified = crossing.verified,
                      .parameters = {{charted ? "direction" : "copy", direction}},
                      .figures = {{"bytes", static_cast<double>(bytes)}}});
    }
}

/// The rates of the library's own copies, beside the driver's without the kernel.
std::string library_rates(const Crossing& crossing, const Passage& driver, double kernel,
                          double bytes) {
    if (!crossing.verified) {
        return "WRONG";
    }
    const auto rate = [&](double seconds, double driver_seconds) {
        return text(format_rate(bytes / seconds), " (",
                    format_number(std::max(driver_seconds - kernel, 0.0) / seconds, 2), "x ",
                    driver.name, ')');
    };
    return text("up ", rate(crossing.up.min(), driver.up), ", down ",
                rate(crossing.down.min(), driver.down));
}

class Survey {
public:
    Survey(const Settings& settings, const Context& context)
        : pace_{.seconds = settings.pace.seconds / 10, .rounds = settings.pace.rounds},
          context_(context), probe_(engine::Access::runtime(context).device()),
          recorder_(context.device(), settings.json) {}

    /// Adds a row to each table.
    void time_size(std::size_t bytes) {
        const std::function<void()> copy = probe_.copy(bytes);
        Timing kernel;
        up_.push_back({format_bytes(bytes)});
        down_.push_back({format_bytes(bytes)});
        passages_.clear();
        for (const auto& [route, name] : routes) {
            const Crossing crossing = time_route(*probe_.open(route, bytes), name, pace_);
            add(crossing, bytes);
            passages_.push_back(crossing.best());
            // Between the routes, so that it meets the same disturbances as they do.
            const Timing alone =
                measure(copy, {.seconds = pace_.seconds / 4, .rounds = pace_.rounds});
            kernel.samples.insert(kernel.samples.end(), alone.samples.begin(), alone.samples.end());
            kernel.iterations = alone.iterations;
        }
        add({kernel_mode, kernel, kernel, true}, bytes);
        kernel_ = {kernel.min(), summarize(kernel.samples).upper_quartile};
    }

    /// `bytes` is the size that was timed last.
    void conclude(std::size_t bytes) {
        const std::size_t width = apps::output_width();
        const auto amount = static_cast<double>(bytes);
        std::cout
            << format_table(up_, width) << '\n'
            << format_table(down_, width) << '\n'
            << format_paragraph(
                   "Each rate is of the quickest round, and includes a kernel that touches every "
                   "byte. Mapped is CL_MEM_ALLOC_HOST_PTR, and wrapped is CL_MEM_USE_HOST_PTR.",
                   width);
        if (verified_) {
            const Crossing pooled =
                time_library(context_, "climg-allocator", context_.allocator(), bytes, pace_);
            const Crossing other = time_library(context_, "climg-heap", {}, bytes, pace_);
            record(recorder_, pooled, bytes, false);
            record(recorder_, other, bytes, false);
            std::cout << "\nlibclimg's own upload and download of " << format_bytes(bytes)
                      << ", which copy:\n"
                      << format_facts(
                             {{"Allocator",
                               library_rates(pooled, passages_[1], kernel_.best, amount)},
                              {"Heap", library_rates(other, passages_[0], kernel_.best, amount)}},
                             width)
                      << "\nDoes this machine move images for free?\n"
                      << format_paragraph(transfer_verdict(kernel_, passages_, amount), width);
        }
        recorder_.finish();
    }

private:
    void add(const Crossing& crossing, std::size_t bytes) {
        const auto rate = [&](const Timing& timing) {
            return crossing.verified
                       ? format_number(static_cast<double>(bytes) / timing.min() / 1e9)
                       : "WRONG";
        };
        up_.back().push_back(rate(crossing.up));
        down_.back().push_back(rate(crossing.down));
        record(recorder_, crossing, bytes, true);
        verified_ = verified_ && crossing.verified;
    }

    static Row heading(const char* title) {
        Row row{title};
        for (const auto& route : routes) {
            row.emplace_back(route.second);
        }
        row.emplace_back(kernel_mode);
        return row;
    }

    Pace pace_;
    Context context_;
    device::Probe probe_;
    Recorder recorder_;
    std::vector<Row> up_{heading("To device, GB/s")};
    std::vector<Row> down_{heading("To host, GB/s  ")};
    std::vector<Passage> passages_;
    KernelTime kernel_{};
    bool verified_ = true;
};

} // namespace

void time_transfers(const Settings& settings) {
    const Context context(settings.context);
    if (context.device().kind == DeviceKind::reference) {
        throw DeviceError("the CPU path transfers nothing; 'clbench devices' lists the devices");
    }
    Survey survey(settings, context);
    std::cout << format_facts({{"Device", device_title(context.device())}}, apps::output_width())
              << std::endl;

    // Two buffers on the host, and four on the device.
    const std::size_t largest = probe_bytes(context.device(), settings.context.memory, 6);
    std::vector<std::size_t> sizes;
    for (std::size_t bytes = largest; bytes >= page_size; bytes /= 4) {
        sizes.insert(sizes.begin(), bytes);
    }
    {
        apps::ProgressBar bar("transfer");
        for (std::size_t i = 0; i < sizes.size(); ++i) {
            bar.update(static_cast<double>(i) / static_cast<double>(sizes.size()),
                       "transfer " + format_bytes(sizes[i]));
            survey.time_size(sizes[i]);
        }
    }
    survey.conclude(largest);
}

} // namespace climg::bench
