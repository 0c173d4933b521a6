#include "clbench/commands/commands.hpp"
#include "clbench/results/recorder.hpp"
#include "clbench/results/transfer_verdict.hpp"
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

/// One way of moving one size.
struct Crossing {
    std::string name;
    Timing up;
    Timing down;
    bool verified;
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

/// The figures that the verdict quotes.
std::vector<Row> round_trips(const Transfers& transfers) {
    using apps::format_duration;
    const auto bytes = static_cast<std::size_t>(transfers.bytes);
    std::vector<Row> rows{{"Round trip of " + format_bytes(bytes), "In all", "Kernels", "Added"}};
    for (const Passage& passage : transfers.passages) {
        const double added = transfers.added(passage);
        rows.push_back({passage.name, format_duration(passage.up + passage.down),
                        format_duration(2 * transfers.kernel.best),
                        added > 0 ? format_duration(added) : "nothing"});
    }
    return rows;
}

constexpr const char* route_meanings =
    "Each figure is of the quickest round, and includes a kernel that touches every byte. "
    "Read-write copies ordinary memory. Pinned copies memory that the driver allocated. Mapped "
    "hands that memory over (CL_MEM_ALLOC_HOST_PTR), and wrapped hands ordinary memory over "
    "(CL_MEM_USE_HOST_PTR). Kernel-alone moves nothing.";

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
        for (const auto& [route, name] : routes) {
            const Crossing crossing = time_route(*probe_.open(route, bytes), name, pace_);
            add(crossing, bytes);
            // Between the routes, so that it meets the same disturbances as they do.
            const Timing alone =
                measure(copy, {.seconds = pace_.seconds / 4, .rounds = pace_.rounds});
            kernel.samples.insert(kernel.samples.end(), alone.samples.begin(), alone.samples.end());
            kernel.iterations = alone.iterations;
        }
        add({kernel_mode, kernel, kernel, true}, bytes);
    }

    /// `bytes` is the size that was timed last.
    void conclude(std::size_t bytes) {
        const std::size_t width = apps::output_width();
        std::cout << format_table(up_, width) << '\n' << format_table(down_, width) << '\n';
        if (const std::optional<Transfers> transfers = largest_transfers(recorder_.benchmarks())) {
            std::vector<Row> rows = round_trips(*transfers);
            rows.push_back(library_row("climg-allocator", context_.allocator(), bytes));
            rows.push_back(library_row("climg-heap", {}, bytes));
            std::cout << format_table(rows, width) << '\n'
                      << format_paragraph(
                             text(route_meanings,
                                  " The last two rows are libclimg's upload() and download(), "
                                  "which always copy and run no kernel: first for a Context's "
                                  "images, then for ordinary memory."),
                             width)
                      << "\nDoes this machine move images for free?\n"
                      << format_paragraph(transfer_verdict(*transfers), width);
        }
        recorder_.finish();
    }

private:
    Row library_row(const char* name, const Allocator& allocator, std::size_t bytes) {
        const Crossing crossing = time_library(context_, name, allocator, bytes, pace_);
        record(recorder_, crossing, bytes, false);
        const std::string time =
            crossing.verified ? apps::format_duration(crossing.up.min() + crossing.down.min())
                              : "WRONG";
        return {name, time, "-", time};
    }

    void add(const Crossing& crossing, std::size_t bytes) {
        const auto rate = [&](const Timing& timing) {
            return crossing.verified
                       ? format_number(static_cast<double>(bytes) / timing.min() / 1e9)
                       : "WRONG";
        };
        up_.back().push_back(rate(crossing.up));
        down_.back().push_back(rate(crossing.down));
        record(recorder_, crossing, bytes, true);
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
