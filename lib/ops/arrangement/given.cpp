#include "ops/arrangement/given.hpp"

#include "core/views.hpp"

namespace climg::ops {
namespace {

std::vector<float> pixels_in(const Region& region, const PixelAt& pixel_at) {
    std::vector<float> pixels;
    pixels.reserve(static_cast<std::size_t>(region.shape.pixels()));
    for (Index row = 0; row < region.shape.pixels() / region.shape.x; ++row) {
        Position at = region.origin + row_position(region.shape, row);
        for (; at.x < region.origin.x + region.shape.x; ++at.x) {
            pixels.push_back(static_cast<float>(pixel_at(at)));
        }
    }
    return pixels;
}

} // namespace

const engine::Node& add_given(engine::Planner& planner, ImageInfo info, const PixelAt& pixel_at) {
    info.type = PixelType::float32;
    // Every step has an input, but this one needs nothing of it.
    engine::Step step{.inputs = {&planner.nodes().front()}, .output = std::move(info)};
    step.needs = [](std::size_t, const Region&) { return Region{.shape = {.x = 0}}; };
    const device::Tuning* tuning = planner.tuning();
    if (tuning == nullptr) {
        step.on_host = [pixel_at](engine::InputWindows, const OutputWindow& output) {
            copy({pixels_in(output.region(), pixel_at).data(), output.pixels.shape()},
                 output.pixels);
        };
        return planner.add(std::move(step));
    }
    step.on_device = [pixel_at, copier = engine::Copier(*tuning, PixelType::float32)](
                         const device::Launcher& launch, engine::Tiles,
                         const device::Tile& output) {
        const std::vector<float> pixels = pixels_in(output.window, pixel_at);
        const device::Tile dense{.strides = dense_strides(output.shape(), PixelType::uint8),
                                 .window = output.window,
                                 .whole = output.whole};
        launch(copier.program, "copy", cover(output, copier.block, 4),
               {device::Lookup(pixels), dense, output});
    };
    return planner.add(std::move(step));
}

} // namespace climg::ops
