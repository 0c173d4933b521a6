#include "engine/fold.hpp"

#include "core/grid.hpp"

namespace climg::engine {
namespace {

/// Calls `visit` for each part of a region that lies in one volume, and that 32 bits can count.
template <class Visit> void for_each_part(const Region& region, Visit visit) {
    const Shape& shape = region.shape;
    for_each_contiguous(region, std::min(shape.z * shape.y * shape.x, Index{1} << 31), visit);
}

InputWindow part_of(const InputWindow& window, const Region& part) {
    Region within = part;
    for (const Axis axis : all_axes) {
        within.origin[axis] -= window.origin[axis];
    }
    return {window.pixels.crop(within), part.origin, window.whole};
}

} // namespace

Finding::Finding(Fold fold) : fold_(std::move(fold)) {
    const Shape& shape = fold_.inputs.front()->info.shape;
    pixels_each_ = (fold_.pools_frames ? shape.t : 1) * shape.z * shape.y * shape.x;
    fold_.inputs.clear();
}

const Tally& Finding::at(Index t, Index c) const {
    return results_.at({fold_.pools_frames ? 0 : t, c});
}

void Finding::add(const Region& part, Tally tally) {
    const Position at{.t = fold_.pools_frames ? 0 : part.origin.t, .c = part.origin.c};
    const std::pair key{at.t, at.c};
    Open& open = open_[key];
    if (open.pixels == 0) {
        open.total = std::move(tally);
    } else {
        fold_.merge(open.total, tally);
    }
    open.pixels += part.shape.pixels();
    if (open.pixels == pixels_each_) {
        results_[key] = fold_.conclude ? fold_.conclude(open.total, at) : std::move(open.total);
        open_.erase(key);
    }
}

void Finding::clear() {
    open_.clear();
    results_.clear();
}

Step fold_step(const Fold& fold, Nodes inputs,
               const std::function<void(const Region& part, Tally)>& take) {
    Step step{.inputs = {inputs.begin(), inputs.end()},
              .output = {.shape = inputs.front()->info.shape}};
    step.on_device = [take, tally = fold.on_device](const device::Launcher& launch, Tiles tiles,
                                                    const device::Tile& output) {
        for_each_part(output.window, [&](const Region& part) {
            std::vector<device::Tile> parts;
            for (const device::Tile& tile : tiles) {
                parts.push_back(tile.crop(part));
            }
            take(part, tally(launch, parts));
        });
    };
    step.on_host = [take, tally = fold.on_host](InputWindows windows, const OutputWindow& output) {
        for_each_part({output.origin, output.pixels.shape()}, [&](const Region& part) {
            std::vector<InputWindow> parts;
            for (const InputWindow& window : windows) {
                parts.push_back(part_of(window, part));
            }
            take(part, tally(parts));
        });
    };
    if (fold.scratch) {
        step.scratch = [scratch = fold.scratch](const Shape&, const Shape& output) {
            return scratch({.z = output.z, .y = output.y, .x = output.x});
        };
    }
    return step;
}

} // namespace climg::engine
