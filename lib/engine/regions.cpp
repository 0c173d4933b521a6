#include "engine/regions.hpp"

#include "engine/reach.hpp"
#include "engine/runtime.hpp"
#include "engine/windows.hpp"

namespace climg::engine {
namespace {

const Node& plan_crop(Planner& planner, const Region& region, const Node& input) {
    Step step = copy_step(planner, input);
    for (const Axis axis : spatial_axes) {
        if (region.origin[axis] < 0 ||
            region.origin[axis] + region.shape[axis] > input.info.shape[axis]) {
            throw InvalidArgument(
                text("the region leaves the image of ", input.info.shape, " along ", letter(axis)));
        }
        step.output.shape[axis] = region.shape[axis];
    }
    step.needs = [offset = region.origin](std::size_t, Region window) {
        for (const Axis axis : spatial_axes) {
            window.origin[axis] += offset[axis];
        }
        return window;
    };
    if (step.on_device) {
        step.on_device = [copy = step.on_device](const device::Launcher& launcher, Tiles inputs,
                                                 const device::Tile& output) {
            device::Tile moved = inputs.front();
            moved.window.origin = output.window.origin;
            copy(launcher, {&moved, 1}, output);
        };
    }
    return planner.add(std::move(step));
}

} // namespace

Operation crop(const Region& region) {
    return make_operation(region, plan_crop);
}

Region input_window(const Operation& operation, const ImageInfo& input, const Region& output) {
    // A tuning changes no window, and without doubles no filter is longer.
    const device::Tuning any = device::tunings_for({.local_memory = 32768}).back();
    const auto window_on = [&](const device::Tuning* tuning) {
        const Planner planned = plan(operation, {.tuning = tuning}, {&input, 1});
        return windows_for(planned, output).front().value_or(Region{});
    };
    return hull(window_on(&any), window_on(nullptr), input.shape);
}

DeviceImage relabelled(const DeviceImage& image, const ImageInfo& info) {
    if (info.type != image.type() || info.bytes() != image.info().bytes()) {
        throw InvalidArgument(text("cannot relabel ", image.shape(), " ", image.type(), " as ",
                                   info.shape, " ", info.type));
    }
    Resident resident = Access::resident(image);
    resident.info = info;
    return Access::image(std::move(resident));
}

} // namespace climg::engine
