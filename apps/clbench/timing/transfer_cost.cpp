#include "clbench/timing/transfer_cost.hpp"

#include "clbench/timing/ceilings.hpp"

#include <climg/arrangement.hpp>

#include <algorithm>
#include <vector>

namespace climg::bench {
namespace {

ImageInfo cargo(const Context& context, const Settings& settings) {
    const std::size_t bytes =
        std::min(probe_bytes(context.device(), settings.context.memory, 6), std::size_t{64} << 20);
    return {.shape = {.y = static_cast<Index>(bytes / 4096), .x = 1024},
            .type = PixelType::float32};
}

TransferCost cost_between(const Context& context, const Pace& pace, const ConstImageView& input,
                          const ImageView& output) {
    const Operation cheap = Flip{Axis::y};
    // The quickest round counts, since other programs disturb only some.
    const auto best = [&](const std::function<void()>& call) { return measure(call, pace).min(); };

    const DeviceImage resident = context.upload(input);
    const double on_device = best([&] {
        const DeviceImage result = context.run(cheap, resident);
        context.synchronize();
    });
    const double copying = best([&] { context.upload(input).download(output); });
    context.reset_statistics();
    const double from_host = best([&] { context.run(cheap, input, output); });
    const Statistics counts = context.statistics();
    return {.bytes = input.info().bytes(),
            .seconds = std::max(from_host - on_device, 0.0),
            .copy_seconds = copying,
            .copied = counts.bytes_uploaded + counts.bytes_downloaded > 0};
}

} // namespace

TransferCost cost_for_context_images(const Context& context, const Settings& settings) {
    const Image input(cargo(context, settings), context.allocator());
    Image output(input.info(), context.allocator());
    return cost_between(context, settings.pace, input, output);
}

TransferCost cost_for_own_memory(const Context& context, const Settings& settings) {
    const ImageInfo info = cargo(context, settings);
    const std::vector<std::byte> input(info.bytes());
    std::vector<std::byte> output(info.bytes());
    return cost_between(context, settings.pace, {input.data(), info}, {output.data(), info});
}

} // namespace climg::bench
