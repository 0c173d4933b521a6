#include "core/spacing.hpp"
#include "ops/arrangement/mover.hpp"
#include "ops/arrangement/pick.hpp"

#include <climg/arrangement.hpp>

#include <cmath>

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

/// Whether two images state different sizes along some axis, by more than a file's rounding.
bool contradict(const Spacing& a, const Spacing& b) {
    if ((a.unit == Unit::pixel) != (b.unit == Unit::pixel)) {
        return false;
    }
    for (std::size_t i = 0; i < 3; ++i) {
        const std::optional<double> ours = per_axis(a)[i];
        const std::optional<double> theirs = per_axis(b)[i];
        if (ours && theirs && std::abs(Length(*theirs, b.unit).in(a.unit) / *ours - 1) > 1e-3) {
            return true;
        }
    }
    return false;
}

/// The first that is known. A physical size counts for more than a ratio.
Spacing joined_spacing(Planner& planner, Nodes inputs) {
    const auto worth = [](const Spacing& spacing) {
        return !is_known(spacing) ? 0 : spacing.unit == Unit::pixel ? 1 : 2;
    };
    Spacing result = inputs.front()->info.spacing;
    bool differ = false;
    for (const Node* input : inputs) {
        const Spacing& spacing = input->info.spacing;
        differ = differ || contradict(result, spacing);
        result = worth(spacing) > worth(result) ? spacing : result;
    }
    if (differ) {
        planner.notice("the joined images differ in voxel size; the result has the first one's");
    }
    return result;
}

/// For images that each bring their own channels. Those without a name get an empty one.
std::vector<std::string> names_in_turn(Nodes inputs) {
    std::vector<std::string> names;
    std::size_t channels = 0;
    for (const Node* input : inputs) {
        if (const ImageInfo& info = input->info; ops::has_channel_names(info)) {
            names.resize(channels);
            names.insert(names.end(), info.channel_names.begin(), info.channel_names.end());
        }
        channels += static_cast<std::size_t>(input->info.shape.c);
    }
    names.resize(names.empty() ? 0 : channels);
    return names;
}

/// For images that share their channels: the first names that there are.
std::vector<std::string> common_names(Planner& planner, Nodes inputs) {
    std::vector<std::string> names;
    bool differ = false;
    for (const Node* input : inputs) {
        if (const ImageInfo& info = input->info; ops::has_channel_names(info)) {
            names = names.empty() ? info.channel_names : names;
            differ = differ || names != info.channel_names;
        }
    }
    if (differ) {
        planner.notice("the joined images differ in channel names; the result has the first ones");
    }
    return names;
}

const Node& plan_concatenation(Planner& planner, Axis axis, Nodes inputs) {
    if (inputs.size() == 1) {
        return *inputs.front();
    }
    ImageInfo result = inputs.front()->info;
    Seams seams{axis, {0}};
    for (const Node* input : inputs) {
        check_fit(result, input->info, seams.starts.size(), axis);
        seams.starts.push_back(seams.starts.back() + input->info.shape[axis]);
        result.rgb = result.rgb && input->info.rgb && axis != Axis::c;
    }
    result.shape[axis] = seams.starts.back();
    result.spacing = joined_spacing(planner, inputs);
    result.channel_names = axis == Axis::c ? names_in_turn(inputs) : common_names(planner, inputs);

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
