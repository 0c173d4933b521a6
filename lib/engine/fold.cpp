#include "engine/fold.hpp"

#include "core/grid.hpp"
#include "engine/recipe.hpp"

namespace climg::engine {
namespace {

Region domain_of(const Fold& fold, const Shape& image) {
    const Grid blocks{image, fold.block.value_or(Shape{})};
    return fold.within.value_or(blocks.under({.shape = image}));
}

/// Goes from the regions that a fold's step is asked for to the parts that the fold gets.
struct Parts {
    Position offset;
    Shape image;
    std::optional<Shape> block;

    [[nodiscard]] Region window(Region region) const {
        region.origin = region.origin + offset;
        if (!block) {
            return region;
        }
        for (const Axis axis : spatial_axes) {
            region.origin[axis] *= (*block)[axis];
            region.shape[axis] =
                std::min(region.shape[axis] * (*block)[axis], image[axis] - region.origin[axis]);
        }
        return with_seams(region);
    }

    /// What goes with a window of the first input, in another one.
    [[nodiscard]] Region beside(Region window, const Shape& other) const {
        for (const Axis axis : all_axes) {
            if (other[axis] != image[axis]) {
                window.origin[axis] = 0;
                window.shape[axis] = other[axis];
            }
        }
        return window;
    }

    /// Calls `visit(part, window)`. Each lies in one volume, and 32 bits can count its pixels.
    template <class Visit> void for_each(const Region& region, Visit visit) const {
        const Shape& shape = region.shape;
        const Index most = block ? 1 : std::min(shape.z * shape.y * shape.x, Index{1} << 31);
        for_each_contiguous(region, most, [&](const Region& part) {
            visit(Region{part.origin + offset, part.shape}, window(part));
        });
    }
};

} // namespace

void pass_remark_on(const Fold& fold, const Tallies& results,
                    const std::function<void(const std::string& words)>& notice) {
    if (const auto words = fold.remark ? fold.remark(results) : std::nullopt) {
        notice(*words);
    }
}

Region with_seams(Region region) {
    for (const Axis axis : spatial_axes) {
        if (region.origin[axis] > 0) {
            --region.origin[axis];
            ++region.shape[axis];
        }
    }
    return region;
}

Finding::Finding(Fold fold) : fold_(std::move(fold)) {
    const Shape shape = domain_of(fold_, fold_.inputs.front()->info.shape).shape;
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
        results_[key] =
            fold_.conclude ? fold_.conclude(std::move(open.total), at) : std::move(open.total);
        open_.erase(key);
    }
}

void Finding::clear() {
    open_.clear();
    results_.clear();
}

Step fold_step(const Fold& fold, Nodes inputs,
               const std::function<void(const Region& part, Tally)>& take) {
    const Shape& image = inputs.front()->info.shape;
    const Region domain = domain_of(fold, image);
    const Parts parts{domain.origin, image, fold.block};
    Step step{.inputs = {inputs.begin(), inputs.end()}, .output = {.shape = domain.shape}};
    if (fold.block || fold.within) {
        step.needs = [parts, infos = infos_of(inputs)](std::size_t input, const Region& region) {
            return parts.beside(parts.window(region), infos[input].shape);
        };
    }
    step.on_device = [=, tally = fold.on_device](const device::Launcher& launch, Tiles tiles,
                                                 const device::Tile& output) {
        parts.for_each(output.window, [&](const Region& part, const Region& window) {
            std::vector<device::Tile> cropped;
            for (const device::Tile& tile : tiles) {
                cropped.push_back(tile.crop(parts.beside(window, tile.whole)));
            }
            take(part, tally(launch, cropped));
        });
    };
    step.on_host = [=, tally = fold.on_host](InputWindows windows, const OutputWindow& output) {
        parts.for_each(output.region(), [&](const Region& part, const Region& window) {
            std::vector<InputWindow> cropped;
            for (const InputWindow& input : windows) {
                cropped.push_back(input.crop(parts.beside(window, input.whole)));
            }
            take(part, tally(cropped));
        });
    };
    if (fold.scratch) {
        step.scratch = [scratch = fold.scratch, block = fold.block](const Shape&,
                                                                    const Shape& output) {
            return scratch(block.value_or(volume_of(output)));
        };
    }
    return step;
}

} // namespace climg::engine
