#include "ops/arrangement/pick.hpp"

#include "ops/arrangement/mover.hpp"
#include "reference/rearrange.hpp"

namespace climg::ops {
namespace {

/// Maps the pixels of a result to those of its input.
struct PixelMap {
    Lattice lattice;
    AxisOrder order;

    /// A region of the result, as a region of the lattice.
    [[nodiscard]] Region unordered(const Region& region) const {
        Region part;
        for (std::size_t i = 0; i < order.size(); ++i) {
            part.origin[order[i]] = region.origin[all_axes[i]];
            part.shape[order[i]] = region.shape[all_axes[i]];
        }
        return part;
    }

    /// Where a pixel of the result lies in a window of the input that starts at `window`.
    [[nodiscard]] Position find(const Position& pixel, const Position& window) const {
        Position at = lattice.place(unordered({.origin = pixel}).origin);
        for (const Axis axis : all_axes) {
            at[axis] -= window[axis];
        }
        return at;
    }

    /// The strides that walk the input in the order of the result.
    [[nodiscard]] Strides strides(const Strides& input) const {
        const Strides kept = lattice.strides(input);
        return {kept[order[0]], kept[order[1]], kept[order[2]], kept[order[3]], kept[order[4]]};
    }
};

} // namespace

std::optional<double>* size_along(Spacing& spacing, Axis axis) {
    switch (axis) {
    case Axis::z: return &spacing.z;
    case Axis::y: return &spacing.y;
    case Axis::x: return &spacing.x;
    default: return nullptr;
    }
}

engine::Step pick_step(const engine::Planner& planner, const engine::Node& input,
                       const Lattice& lattice, const AxisOrder& order, ImageInfo output) {
    const PixelMap map{lattice, order};
    engine::Step step{.inputs = {&input}, .output = std::move(output)};
    step.needs = [map](std::size_t, const Region& region) {
        return map.lattice.bounds(map.unordered(region));
    };
    if (const device::Tuning* tuning = planner.tuning()) {
        step.on_device = [map, mover = Mover(*tuning, planner.stored(input.info.type))](
                             const device::Launcher& launch, engine::Tiles inputs,
                             const device::Tile& to) {
            device::Tile from = inputs.front();
            const Position first = map.find(to.window.origin, from.window.origin);
            for (const Axis axis : all_axes) {
                from.offset += first[axis] * from.strides[axis];
            }
            from.strides = map.strides(from.strides);
            mover(launch, from, to);
        };
    } else {
        step.on_host = [map](engine::InputWindows inputs, const OutputWindow& to) {
            const InputWindow& from = inputs.front();
            reference::rearrange({from.pixels.data(map.find(to.origin, from.origin)),
                                  to.pixels.info(), map.strides(from.pixels.strides())},
                                 to.pixels);
        };
    }
    return step;
}

} // namespace climg::ops
