#include "ops/restoration/register.hpp"

#include "core/grid.hpp"
#include "ops/arrangement/given.hpp"
#include "ops/fourier/correlation.hpp"
#include "ops/inquiries.hpp"
#include "ops/restoration/alignment.hpp"
#include "ops/restoration/likeness.hpp"
#include "ops/statistics/words.hpp"

#include <climg/arrangement.hpp>
#include <climg/expression.hpp>
#include <climg/gaussian.hpp>
#include <climg/morphology.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

// A large frame is first halved until at most a million pixels are left, which bounds the memory of
// all that follows. The peak of a correlation then gives the offset in whole pixels, and
// alignment.cpp the rest. With that many pixels its error is far below a tenth of one of the
// original's.

namespace climg {
namespace restoration {
namespace {

/// How often each axis is halved.
Zyx<int> halvings_for(const Shape& image) {
    const Index most_pixels = std::clamp<Index>(volume_of(image).pixels() / 4, 1 << 18, 1 << 20);
    Zyx<Index> sides = extents(image);
    Zyx<int> halvings{};
    while (true) {
        auto* const longest = std::max_element(sides.begin(), sides.end());
        if (*longest <= fourier::longest_line && sides[0] * sides[1] * sides[2] <= most_pixels) {
            return halvings;
        }
        *longest = divide_up(*longest, 2);
        ++halvings[static_cast<std::size_t>(longest - sides.begin())];
    }
}

/// A hot pixel stays where it is, and can outweigh a dim sample. So no pixel may be brighter than
/// all four of its neighbours.
const Node& without_hot_pixels(Planner& planner, const Node& image) {
    if (!can_move(image.info.shape.y) || !can_move(image.info.shape.x)) {
        return image;
    }
    constexpr std::array<std::uint8_t, 9> neighbours{0, 1, 0, 1, 0, 1, 0, 1, 0};
    const Maximum brightest{.footprint = mask({neighbours.data(), Shape{.y = 3, .x = 3}}),
                            .border = Border::mirror};
    return apply(planner, min(input(0), input(1)), {&image, &apply(planner, brightest, {&image})});
}

/// The small, smooth float32 image that stands for each volume.
const Node& add_miniature(Planner& planner, const Node& image, const Zyx<int>& halvings) {
    const auto blurred = [&](const Node& input, const Zyx<double>& sigma) -> const Node& {
        return apply(planner,
                     Gaussian{.sigma = {sigma[0], sigma[1], sigma[2]}, .type = PixelType::float32},
                     {&input});
    };
    const Shape volume = volume_of(image.info.shape);
    // A frame, two copies of it, and the next frame.
    const bool is_whole =
        halvings == Zyx<int>{} ||
        planner.room().grants(volume, static_cast<std::size_t>(volume.pixels()) * 16);
    const Node* small = &without_hot_pixels(planner, within_float(planner, image));
    for (std::size_t i = 0; i < 3; ++i) {
        Zyx<double> sigma{};
        Zyx<Slice> kept{};
        sigma[i] = 1.1;
        kept[i].step = 2;
        for (int done = 0; done < halvings[i]; ++done) {
            small = &apply(planner, Crop{.z = kept[0], .y = kept[1], .x = kept[2]},
                           {&blurred(*small, sigma)});
        }
    }
    const auto [depth, height, width] = extents(small->info.shape);
    return blurred(is_whole ? *small : planner.keep(*small),
                   {smoothing_for(depth), smoothing_for(height), smoothing_for(width)});
}

/// Subtracts the mean, which a few rows tell well enough.
const Node& add_centred(Planner& planner, const Node& image) {
    const Node& rows = apply(planner, Crop{.y = Slice{.step = 5}}, {&image});
    return apply(planner, input(0) - input(1), {&image, &add_mean(planner, rows)});
}

/// Fades the outer sixths of each axis, whose edges would else match best with no shift at all.
const Node& add_faded(Planner& planner, const Node& image) {
    Zyx<const Node*> windows{};
    for (std::size_t i = 0; i < 3; ++i) {
        const Axis axis = spatial_axes[i];
        ImageInfo line;
        line.shape[axis] = image.info.shape[axis];
        windows[i] =
            &ops::add_given(planner, line, [axis, length = line.shape[axis]](const Position& at) {
                const auto inside = static_cast<double>(std::min(at[axis] + 1, length - at[axis]));
                const double rise = std::min(6 * inside / static_cast<double>(length), 1.0);
                return std::pow(std::sin(rise * std::numbers::pi / 2), 2);
            });
    }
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
                                     engine::Nodes images, const Zyx<int>& halvings) {
    const auto prepared = [&](const Node& image, const Selection& channel) {
        const Node& chosen = apply(planner, Crop{.c = channel}, {&image});
        return &add_centred(planner, add_miniature(planner, chosen, halvings));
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
    const auto [frames, references] = add_pairs(planner, options, images, halvings);
    const fourier::Kernel kernel =
        fourier::add_kernel(planner, add_faded(planner, *references),
                            fourier::block_around(extents(frames->info.shape)));
    // The soft match suits smooth and noisy frames. The sharp one is not misled by a few bright
    // objects.
    const Node& faded = add_faded(planner, *frames);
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
