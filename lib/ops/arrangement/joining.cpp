#include "ops/arrangement/joining.hpp"

#include "core/spacing.hpp"

#include <algorithm>
#include <cmath>

namespace climg::ops {
namespace {

using engine::Node;
using engine::Nodes;
using engine::Planner;

/// Whether two sizes differ by more than a file's rounding.
bool disagree(double a, double b) {
    return std::abs(a / b - 1) > 1e-3;
}

/// Whether two images state different sizes along some axis.
bool contradict(const Spacing& a, const Spacing& b) {
    if ((a.unit == Unit::pixel) != (b.unit == Unit::pixel)) {
        return false;
    }
    for (std::size_t i = 0; i < 3; ++i) {
        const std::optional<double> ours = per_axis(a)[i];
        const std::optional<double> theirs = per_axis(b)[i];
        if (ours && theirs && disagree(Length(*theirs, b.unit).in(a.unit), *ours)) {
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

std::optional<double> joined_interval(Planner& planner, Nodes inputs) {
    std::optional<double> result;
    bool differ = false;
    for (const Node* input : inputs) {
        if (const std::optional<double> interval = input->info.frame_interval) {
            result = result.value_or(*interval);
            differ = differ || disagree(*interval, *result);
        }
    }
    if (differ) {
        planner.notice(
            "the joined images differ in frame interval; the result has the first one's");
    }
    return result;
}

/// A list with an entry for each channel, or with none.
template <class T> using PerChannel = std::vector<T> ImageInfo::*;

/// For images that each bring their own channels. Those without an entry get an empty one.
template <class T> std::vector<T> in_turn(Nodes inputs, PerChannel<T> list) {
    std::vector<T> all;
    std::size_t channels = 0;
    for (const Node* input : inputs) {
        if (const auto& own = input->info.*list; std::ssize(own) == input->info.shape.c) {
            all.resize(channels);
            all.insert(all.end(), own.begin(), own.end());
        }
        channels += static_cast<std::size_t>(input->info.shape.c);
    }
    all.resize(all.empty() ? 0 : channels);
    return all;
}

/// For images that share their channels: the first list that there is.
template <class T> std::vector<T> first_of(Nodes inputs, PerChannel<T> list) {
    for (const Node* input : inputs) {
        if (std::ssize(input->info.*list) == input->info.shape.c) {
            return input->info.*list;
        }
    }
    return {};
}

} // namespace

ImageInfo joined_metadata(Planner& planner, Axis axis, Nodes inputs) {
    ImageInfo result = inputs.front()->info;
    result.spacing = joined_spacing(planner, inputs);
    result.frame_interval = joined_interval(planner, inputs);
    if (axis == Axis::c) {
        result.channel_names = in_turn(inputs, &ImageInfo::channel_names);
        result.channels = in_turn(inputs, &ImageInfo::channels);
        result.rgb = false;
        return result;
    }
    result.channel_names = first_of(inputs, &ImageInfo::channel_names);
    result.channels = first_of(inputs, &ImageInfo::channels);
    bool differ = false;
    for (const Node* input : inputs) {
        const auto& names = input->info.channel_names;
        differ = differ || (std::ssize(names) == result.shape.c && names != result.channel_names);
        result.rgb = result.rgb && input->info.rgb;
    }
    if (differ) {
        planner.notice("the joined images differ in channel names; the result has the first ones");
    }
    return result;
}

} // namespace climg::ops
