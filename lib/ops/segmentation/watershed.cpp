#include "ops/segmentation/watershed.hpp"

#include "ops/segmentation/flooding.hpp"
#include "ops/segmentation/look_around.hpp"
#include "ops/statistics/remapping.hpp"
#include "ops/statistics/surveying.hpp"

#include <climg/arrangement.hpp>
#include <climg/expression.hpp>
#include <climg/segmentation.hpp>

// The operations that are floods: reconstruction, maxima and the watershed.

namespace climg {
namespace segmentation {
namespace {

using reference::FloodRule;
using reference::Look;
using reference::Role;

const Node& plan_reconstruction(Planner& planner, const Reconstruct& reconstruct, const Node& seed,
                                const Node& mask) {
    const bool rises = reconstruct.method == ReconstructMethod::dilation;
    if (!rises && reconstruct.method != ReconstructMethod::erosion) {
        throw InvalidArgument(
            text("there is no method number ", static_cast<int>(reconstruct.method)));
    }
    const int connectivity = checked_connectivity(reconstruct.connectivity, seed.info.shape);
    require_same_shape(mask, "mask", seed, "seed");
    const Node& start =
        apply(planner, rises ? min(input(0), input(1)) : max(input(0), input(1)), {&seed, &mask});
    const PixelType type = start.info.type;
    return add_flood(planner, {FloodRule::levels, connectivity, rises}, start,
                     mask.info.type == type ? mask : apply(planner, Cast{type}, {&mask}));
}

/// scikit-image's h_maxima, with its allowance for rounding.
const Node& add_prominent_peaks(Planner& planner, int connectivity, double prominence,
                                const Node& given) {
    // Differences are exact within int64.
    const Node& image = given.info.type == PixelType::uint64
                            ? apply(planner, input() - (std::uint64_t{1} << 63), {&given})
                            : given;
    const PixelType type = image.info.type;
    const Expression height = is_float(type)
                                  ? Expression(prominence)
                                  : Expression(saturate<std::int64_t>(std::ceil(prominence)));
    const double resolution = planner.stored(type) == PixelType::float32 ? 1e-6 : 1e-15;
    const Expression lowered = is_float(type) ? input() - height - 2 * resolution * abs(input())
                                              : cast(input() - height, type);
    const Node& filled = add_flood(planner, {FloodRule::levels, connectivity, true},
                                   apply(planner, lowered, {&image}), image);
    return apply(planner, input(0) - input(1) >= height, {&image, &filled});
}

/// From the least number among some pixels to the greatest.
double range_of(const reference::Survey& survey, const statistics::Keys& keys) {
    if (survey.below + survey.above > 0) {
        const bool is_flat = survey.finite == 0 && (survey.below == 0 || survey.above == 0);
        return is_flat ? 0 : INFINITY;
    }
    if (survey.finite == 0) {
        return 0;
    }
    return is_float(keys.type()) ? keys.real(survey.most) - keys.real(survey.least)
                                 : static_cast<double>(survey.most - survey.least);
}

const Node& plan_maxima(Planner& planner, const Maxima& maxima, const Node& image) {
    const int connectivity = checked_connectivity(maxima.connectivity, image.info.shape);
    const double prominence = maxima.prominence.value_or(0);
    if (maxima.prominence && (!(prominence > 0) || std::isinf(prominence))) {
        throw InvalidArgument(
            text("the prominence is ", prominence, "; expected a finite number above 0"));
    }
    const auto surveys = statistics::add_surveying(planner, image);
    const Node& peaks = maxima.prominence
                            ? add_prominent_peaks(planner, connectivity, prominence, image)
                            : add_summits(planner, connectivity, image);
    // The highest peak has no higher one to be measured against, so the whole range stands in.
    const statistics::Keys keys(planner.stored(image.info.type));
    return statistics::add_mask(planner, peaks, [=](const Position& at) {
        const double range = range_of(statistics::survey_at(*surveys, at), keys);
        return range > 0 && range >= prominence ? reference::KeyRange{1, 1} : reference::KeyRange{};
    });
}

/// The markers that count, and the Role of each pixel.
struct Start {
    const Node& seeds;
    const Node& roles;
};

Start start_from(Planner& planner, const Node& markers, const Node* mask) {
    const Expression role = where(input(0), 2, 1);
    if (mask == nullptr) {
        return {markers, apply(planner, cast(role, PixelType::uint8), {&markers})};
    }
    const Expression inside = input(1) != 0;
    return {apply(planner, where(inside, input(0), 0), {&markers, mask}),
            apply(planner, cast(where(inside, role, 0), PixelType::uint8), {&markers, mask})};
}

/// The rules of docs/segmentation.md from the second on: steps, parents and labels.
const Node& add_basins(Planner& planner, int connectivity, const Start& start, const Node& levels) {
    const Node& steps = add_flood(
        planner, {FloodRule::steps, connectivity},
        add_look(planner, Look::first_steps, connectivity, {&levels, &start.roles}), levels);
    return add_flood(planner, {FloodRule::labels, connectivity}, start.seeds,
                     add_look(planner, Look::parents, connectivity, {&levels, &steps}));
}

const Node& plan_watershed(Planner& planner, const Watershed& watershed, engine::Nodes inputs) {
    const Node& image = *inputs[0];
    const Node* mask = inputs.size() > 2 ? inputs[2] : nullptr;
    const int connectivity = checked_connectivity(watershed.connectivity, image.info.shape);
    require_same_shape(*inputs[1], "markers", image, "image");
    if (mask != nullptr) {
        require_same_shape(*mask, "mask", image, "image");
    }
    const Start start = start_from(planner, as_labels(planner, *inputs[1], "markers"), mask);

    // What is outside the mask, or NaN, is as high as can be.
    const Expression top = dispatch(image.info.type, []<class T>(T) {
        using Limits = std::numeric_limits<T>;
        return Scalar(Limits::has_infinity ? Limits::infinity() : Limits::max());
    });
    const Expression value = input(0);
    const Expression role = input(1);
    // NOLINTNEXTLINE(misc-redundant-expression): it is false for NaN
    const Expression is_number = value == value;
    const Node& floor =
        apply(planner, where(role && is_number, value, top), {&image, &start.roles});
    const Node& sources = apply(planner, where(role == static_cast<int>(Role::marker), value, top),
                                {&floor, &start.roles});
    return add_basins(planner, connectivity, start,
                      add_flood(planner, {FloodRule::levels, connectivity}, sources, floor));
}

} // namespace

const Node& add_summits(Planner& planner, int connectivity, const Node& image) {
    return add_flood(planner, {FloodRule::plateaus, connectivity},
                     add_look(planner, Look::summits, connectivity, {&image}), image);
}

const Node& add_growth(Planner& planner, int connectivity, const Node& markers, const Node& mask) {
    return add_basins(planner, connectivity, start_from(planner, markers, &mask),
                      apply(planner, !input(), {&mask}));
}

} // namespace segmentation

Reconstruct::operator Operation() const {
    return engine::make_operation(
        2, [*this](engine::Planner& planner, engine::Nodes inputs) -> const engine::Node& {
            return segmentation::plan_reconstruction(planner, *this, *inputs[0], *inputs[1]);
        });
}

Maxima::operator Operation() const {
    return engine::make_operation(*this, segmentation::plan_maxima);
}

Watershed::operator Operation() const {
    const auto plan = [*this](engine::Planner& planner,
                              engine::Nodes inputs) -> const engine::Node& {
        return segmentation::plan_watershed(planner, *this, inputs);
    };
    return engine::with_arity(engine::make_operation(3, plan), 3, 1);
}

} // namespace climg
