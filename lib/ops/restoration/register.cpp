#include "ops/restoration/register.hpp"

#include "ops/arrangement/given.hpp"
#include "ops/fourier/correlation.hpp"
#include "ops/inquiries.hpp"
#include "ops/restoration/alignment.hpp"
#include "ops/restoration/likeness.hpp"
#include "ops/restoration/miniature.hpp"
#include "ops/statistics/words.hpp"

#include <climg/arrangement.hpp>
#include <climg/expression.hpp>

#include <algorithm>
#include <cmath>

// The peak of a correlation gives the offset between two miniatures in whole pixels, and
// alignment.cpp the rest.

namespace climg {
namespace restoration {
namespace {

/// For each axis, a line that fades its outer sixths. The edges would else match best with no
/// shift.
Zyx<const Node*> add_windows(Planner& planner, const Shape& image) {
    Zyx<const Node*> windows{};
    for (std::size_t i = 0; i < 3; ++i) {
        const Axis axis = spatial_axes[i];
        ImageInfo line;
        line.shape[axis] = image[axis];
        windows[i] =
            &ops::add_given(planner, line, [axis, length = line.shape[axis]](const Position& at) {
                const auto inside = static_cast<double>(std::min(at[axis] + 1, length - at[axis]));
                const double rise = std::min(6 * inside / static_cast<double>(length), 1.0);
                return rise * rise * (3 - 2 * rise);
            });
    }
    return windows;
}

const Node& add_faded(Planner& planner, const Node& image, const Zyx<const Node*>& windows) {
    return apply(planner, input(0) * input(1) * input(2) * input(3),
                 {&image, windows[0], windows[1], windows[2]});
}

void check_reference(const Register& options, const Shape& reference, const Shape& image) {
    if (options.to != RegisterTo::first) {
        throw InvalidArgument("got a reference, and also the previous frame to compare with; "
                              "expected one of the two");
    }
    if (extents(reference) != extents(image) || (reference.t != 1 && reference.t != image.t)) {
        throw InvalidArgument(text("the reference has shape ", reference, " and the image ", image,
                                   "; expected the same size, and one frame or as many"));
    }
    check_channels(reference, "the reference", image);
}

/// The miniatures of the frames that have a reference, and those of their references.
std::array<const Node*, 2> add_pairs(Planner& planner, const Register& options,
                                     engine::Nodes images) {
    const auto prepared = [&](const Node& image, const Selection& channel) {
        const Node& chosen = apply(planner, Crop{.c = channel}, {&image});
        return &add_miniature(planner, chosen);
    };
    const auto some = [&](const Node* image, const Slice& frames) {
        return &apply(planner, Crop{.t = frames}, {image});
    };
    const Node* frames = prepared(*images.front(), options.channel);
    const Node* references = nullptr;
    if (images.size() > 1) {
        // A reference need not name its channels.
        const std::vector<Index> numbers =
            ops::chosen_channels(options.channel, images.front()->info);
        const Selection same = numbers.size() == 1 ? numbers.front() : options.channel;
        references = prepared(*images.back(), images.back()->info.shape.c > 1 ? same : Slice{});
    } else {
        references = some(frames, {.stop = options.to == RegisterTo::first ? 1 : -1});
        frames = some(frames, {.start = 1});
    }
    const bool serves_all = references->info.shape.t < frames->info.shape.t;
    return {frames, serves_all ? &planner.keep(*references) : references};
}

Alignment alignment_in(const engine::Tally& tally) {
    return statistics::unpack<Alignment>(tally).front();
}

/// The notice about frames that could not be placed. The results start at the frame `first`.
std::optional<std::string> about_unknowns(const engine::Tallies& results, Index first,
                                          const std::vector<Index>& channels) {
    std::vector<std::string> cases;
    for (const auto& [volume, tally] : results) {
        std::string axes;
        for (std::size_t i = 0; i < 3; ++i) {
            axes.append(static_cast<std::size_t>(alignment_in(tally).is_unknown[i]),
                        letter(spatial_axes[i]));
        }
        if (!axes.empty()) {
            const Index channel = channels[static_cast<std::size_t>(volume.second)];
            cases.push_back(text("frame ", first + volume.first,
                                 channels.size() > 1 ? text(" of channel ", channel) : "",
                                 " (along ", axes, ')'));
        }
    }
    if (cases.empty()) {
        return std::nullopt;
    }
    const std::size_t named = std::min<std::size_t>(cases.size(), 5);
    const std::size_t others = cases.size() - named;
    cases.resize(named);
    return text("no shift was found for ", join(cases, ", "),
                others > 0 ? text(" and ", others, " more") : "",
                ", so none is made: the frame or its reference is featureless, holds NaN, or has "
                "moved too far");
}

void plan_table(Planner& planner, const Register& options, engine::Nodes images) {
    const ImageInfo& image = images.front()->info;
    planner.tabulate([drift = add_registration(planner, options, images), frames = image.shape.t,
                      channels = ops::chosen_channels(options.channel, image)] {
        std::vector<std::vector<Zyx<double>>> shifts;
        for (Index c = 0; c < std::ssize(channels); ++c) {
            shifts.push_back(drift(c));
        }
        std::vector<std::int64_t> t;
        std::vector<std::int64_t> c;
        Zyx<std::vector<double>> along;
        for (Index frame = 0; frame < frames; ++frame) {
            for (std::size_t channel = 0; channel < channels.size(); ++channel) {
                t.push_back(frame);
                c.push_back(channels[channel]);
                for (std::size_t i = 0; i < 3; ++i) {
                    along[i].push_back(shifts[channel][static_cast<std::size_t>(frame)][i]);
                }
            }
        }
        return Table({{"t", t},
                      {"c", c},
                      {shift_columns[0], along[0]},
                      {shift_columns[1], along[1]},
                      {shift_columns[2], along[2]}});
    });
}

} // namespace

Drift add_registration(Planner& planner, const Register& options, engine::Nodes images) {
    if (options.to != RegisterTo::first && options.to != RegisterTo::previous) {
        throw InvalidArgument(text("there is no reference number ", static_cast<int>(options.to)));
    }
    const ImageInfo& image = images.front()->info;
    const std::vector<Index> channels = ops::chosen_channels(options.channel, image);
    const bool has_reference = images.size() > 1;
    if (has_reference) {
        check_reference(options, images.back()->info.shape, image.shape);
    } else if (image.shape.t == 1) {
        planner.notice("the image has only one frame, and so no drift; if its slices are frames, "
                       "give the axes as TYX");
        return [](Index) { return std::vector<Zyx<double>>(1); };
    }
    const Zyx<int> halvings = halvings_for(image.shape);
    const auto [frames, references] = add_pairs(planner, options, images);
    const Zyx<const Node*> windows = add_windows(planner, frames->info.shape);
    const fourier::Kernel kernel =
        fourier::add_kernel(planner, add_faded(planner, *references, windows),
                            fourier::block_around(extents(frames->info.shape)));
    // The soft match suits smooth and noisy frames. The sharp one is not misled by a few bright
    // objects.
    const Node& faded = add_faded(planner, *frames, windows);
    const std::array matches{&add_match(planner, faded, kernel, 1),
                             &add_match(planner, faded, kernel, 5)};
    engine::Fold fold = aligning_fold(planner, *frames, *references, matches);
    const Index first = has_reference ? 0 : 1;
    fold.remark = [=](const engine::Tallies& results) {
        return about_unknowns(results, first, channels);
    };
    return [=, finding = planner.fold(std::move(fold)), count = frames->info.shape.t,
            adds_up = options.to == RegisterTo::previous](Index channel) {
        if (finding->results().empty()) {
            return std::vector<Zyx<double>>();
        }
        std::vector<Zyx<double>> shifts(static_cast<std::size_t>(first));
        Zyx<double> shift{};
        for (Index t = 0; t < count; ++t) {
            const Zyx<double> offset = alignment_in(finding->at(t, channel)).offset;
            Zyx<double>& rounded = shifts.emplace_back();
            for (std::size_t i = 0; i < 3; ++i) {
                shift[i] = (adds_up ? shift[i] : 0) - std::ldexp(offset[i], halvings[i]);
                // A frame that has not moved is then left as it is. Adding 0 mends -0.
                rounded[i] = std::round(shift[i] * 1000) / 1000 + 0.0;
            }
        }
        return shifts;
    };
}

} // namespace restoration

Register::operator Operation() const {
    const auto plan = [options = *this](engine::Planner& planner, engine::Nodes images) {
        restoration::plan_table(planner, options, images);
    };
    return engine::with_arity(engine::make_measurement(2, plan), 2, 1);
}

} // namespace climg
