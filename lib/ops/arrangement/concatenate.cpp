#include "ops/arrangement/joining.hpp"
#include "ops/arrangement/mover.hpp"
#include "ops/arrangement/pick.hpp"

#include <climg/arrangement.hpp>

namespace climg {
namespace {

using engine::Node;
using engine::Nodes;
using engine::Planner;

/// Where each input lies in the result.
struct Seams {
    Axis axis;
    std::vector<Index> starts; ///< And then the result's length.

    /// The part of a region of the result that one input fills. It may have no pixels.
    [[nodiscard]] Region share(std::size_t input, Region region) const {
        const Index end = std::min(region.origin[axis] + region.shape[axis], starts[input + 1]);
        region.origin[axis] = std::max(region.origin[axis], starts[input]);
        region.shape[axis] = std::max<Index>(end - region.origin[axis], 0);
        return region;
    }
};

void check_fit(const ImageInfo& first, const ImageInfo& other, std::size_t number, Axis joined) {
    const std::string images = text("cannot join images 1 and ", number, " along ", letter(joined));
    for (const Axis axis : all_axes) {
        if (axis != joined && other.shape[axis] != first.shape[axis]) {
            throw InvalidArgument(text(images, ": their shapes, ", first.shape, " and ",
                                       other.shape, ", have lengths ", first.shape[axis], " and ",
                                       other.shape[axis], " along ", letter(axis)));
        }
    }
    if (other.type != first.type) {
        throw InvalidArgument(text(images, ": their types are ", first.type, " and ", other.type,
                                   "; cast them to one type first"));
    }
}

const Node& plan_concatenation(Planner& planner, Axis axis, Nodes inputs) {
    if (inputs.size() == 1) {
        return *inputs.front();
    }
    Seams seams{axis, {0}};
    for (const Node* input : inputs) {
        check_fit(inputs.front()->info, input->info, seams.starts.size(), axis);
        seams.starts.push_back(seams.starts.back() + input->info.shape[axis]);
    }
    ImageInfo result = ops::joined_metadata(planner, axis, inputs);
    result.shape[axis] = seams.starts.back();

    engine::Step step{.inputs = {inputs.begin(), inputs.end()}, .output = result};
    step.needs = [seams](std::size_t input, const Region& region) {
        Region window = seams.share(input, region);
        window.origin[seams.axis] -= seams.starts[input];
        return window;
    };
    if (const device::Tuning* tuning = planner.tuning()) {
        step.on_device = [seams, mover = ops::Mover(*tuning, planner.stored(result.type))](
                             const device::Launcher& launch, engine::Tiles tiles,
                             const device::Tile& output) {
            for (std::size_t i = 0; i < tiles.size(); ++i) {
                if (const Region share = seams.share(i, output.window); share.shape.pixels() > 0) {
                    mover(launch, tiles[i], output.crop(share));
                }
            }
        };
    } else {
        step.on_host = [seams](engine::InputWindows windows, const OutputWindow& output) {
            Position at;
            for (std::size_t i = 0; i < windows.size(); ++i) {
                const Shape shape = seams.share(i, {output.origin, output.pixels.shape()}).shape;
                if (shape.pixels() > 0) {
                    copy(windows[i].pixels, output.pixels.crop({at, shape}));
                    at[seams.axis] += shape[seams.axis];
                }
            }
        };
    }
    return planner.add(std::move(step));
}

} // namespace

Concatenate::operator Operation() const {
    check_axis(axis);
    if (images == 0) {
        throw InvalidArgument("there are no images to join; expected at least one");
    }
    return engine::make_operation(images,
                                  [joined = axis](Planner& planner, Nodes inputs) -> const Node& {
                                      return plan_concatenation(planner, joined, inputs);
                                  });
}

} // namespace climg
