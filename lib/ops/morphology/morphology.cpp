#include "reference/morphology.hpp"
#include "core/border.hpp"
#include "ops/arrangement/sideways.hpp"
#include "ops/morphology/compound.hpp"
#include "ops/morphology/pass.hpp"
#include "ops/morphology/resolve.hpp"

#include <climg/morphology.hpp>

#include <algorithm>
#include <span>

namespace climg {
namespace {

using engine::Node;
using engine::Planner;
using ops::Difference;

const Node& add_on_host(Planner& planner, const ops::Pass& pass, const Extremum& filter) {
    engine::Step step = pass.step();
    step.on_host = [filter, difference = pass.difference](engine::InputWindows inputs,
                                                          const OutputWindow& output) {
        reference::extremum(filter, inputs.front(), output);
        const InputWindow result{output.pixels, output.origin, output.whole};
        if (difference == Difference::other_minus_result) {
            reference::subtract(inputs.back(), result, output);
        } else if (difference == Difference::result_minus_other) {
            reference::subtract(result, inputs.back(), output);
        }
    };
    step.scratch = [filter, type = planner.stored(step.output.type),
                    whole = step.output.shape](const Shape&, const Shape& output) {
        return reference::extremum_scratch(filter, type, whole, output);
    };
    return planner.add(std::move(step));
}

/// One minimum or maximum. The footprint chooses the algorithm.
const Node& add_extremum(Planner& planner, const Extremum& filter, const Node& input,
                         Difference difference = Difference::none, const Node* other = nullptr) {
    ops::Pass pass{
        &input, ops::bounds_of(filter), filter.maximum, filter.border, filter.fill, difference,
        other};
    if (planner.tuning() == nullptr) {
        return add_on_host(planner, pass, filter);
    }
    if (filter.form == Extremum::Form::box) {
        return add_box(planner, pass);
    }
    std::vector<ops::Run> runs = ops::runs_of(filter);
    pass.bounds = ops::bounds_of(runs);
    if (filter.heights) {
        return add_structure(planner, pass, filter, runs);
    }
    const bool is_box = std::ssize(runs) == pass.bounds.size(0) * pass.bounds.size(1) &&
                        std::all_of(runs.begin(), runs.end(), [&](const ops::Run& run) {
                            return run.length == pass.bounds.size(2);
                        });
    if (is_box) {
        return add_box(planner, pass);
    }
    const Node* compiled = !planner.tuning()->specialised ? nullptr
                           : planner.tuning()->group > 1  ? try_march(planner, pass, runs)
                                                          : try_strip(planner, pass, runs);
    return compiled != nullptr ? *compiled : add_sweep(planner, pass, std::move(runs));
}

/// A filter and then its opposite in one kernel, which takes the difference with the image. Null if
/// there is no such kernel for it.
const Node* try_twice(Planner& planner, const Extremum& first, const Node& image,
                      Difference difference) {
    const device::Tuning* tuning = planner.tuning();
    // The kernel continues only the input beyond the edge. The first filter's result there is then
    // what the border would make it, provided that the footprint is its own mirror image.
    const ops::Bounds bounds = ops::bounds_of(first);
    const auto opposite = [](Index before, Index after) { return before == -after; };
    if (tuning == nullptr || !tuning->specialised || first.form == Extremum::Form::mask ||
        uses_fill(first.border) ||
        !std::equal(bounds.first.begin(), bounds.first.end(), bounds.last.begin(), opposite)) {
        return nullptr;
    }
    // Under a box or a ball, a border that repeats the edge adds no pixel that is not there anyway,
    // and nor does one that reflects.
    const ops::Pass pass{.input = &image,
                         .bounds = bounds,
                         .maximum = first.maximum,
                         .border = first.border == Border::nearest ? Border::reflect : first.border,
                         .difference = difference,
                         .other = difference == Difference::none ? nullptr : &image,
                         .twice = true};
    if (first.form == Extremum::Form::box) {
        return try_box_twice(planner, pass);
    }
    // With a larger disk, the overlap between groups costs more than the second pass does.
    const bool is_small_disk =
        bounds.size(0) == 1 && bounds.size(1) > 1 && std::max(bounds.size(1), bounds.size(2)) <= 21;
    return is_small_disk && tuning->group >= 128 ? try_march(planner, pass, ops::runs_of(first))
                                                 : nullptr;
}

const Node& add_compound(Planner& planner, const ops::Compound& compound, const Extremum& erosion,
                         const Node& image) {
    Extremum dilation = erosion;
    dilation.maximum = dilation.mirrored = true;
    const auto filter = [&](ops::Part part) -> const Extremum& {
        return part == ops::Part::erosion ? erosion : dilation;
    };
    const auto after = [&](std::span<const ops::Part> parts) {
        const Node* node = &image;
        for (const ops::Part part : parts) {
            node = &add_extremum(planner, filter(part), *node);
        }
        return node;
    };
    if (compound.result.size() == 2) {
        if (const Node* both =
                try_twice(planner, filter(compound.result.front()), image, compound.difference)) {
            return *both;
        }
    }
    // The last pass takes the difference as it writes.
    const std::span parts(compound.result);
    const Node* other = compound.difference == Difference::none ? nullptr : after(compound.other);
    const Node* before_last = after(parts.first(parts.size() - 1));
    return add_extremum(planner, filter(parts.back()), *before_last, compound.difference, other);
}

const Node& add_morphology(Planner& planner, MorphologyKind kind, Extremum filter,
                           const Node& image) {
    if (const auto axis = ops::better_than_x(planner, image.info.shape)) {
        const Node& on_its_side = ops::add_exchange(planner, image, *axis);
        return ops::add_exchange(
            planner, add_morphology(planner, kind, ops::exchanged(filter, *axis), on_its_side),
            *axis);
    }
    for (const ops::Compound& compound : ops::compounds()) {
        if (compound.kind == kind) {
            return add_compound(planner, compound, filter, image);
        }
    }
    filter.maximum = kind == MorphologyKind::maximum;
    return add_extremum(planner, filter, image);
}

template <MorphologyKind Kind>
const Node& plan(Planner& planner, const Morphology<Kind>& filter, const Node& image) {
    return add_morphology(planner, Kind,
                          ops::resolve_with_heights(filter.footprint, filter.origin, filter.border,
                                                    filter.fill, image.info),
                          image);
}

} // namespace

template <MorphologyKind Kind> Morphology<Kind>::operator Operation() const {
    return engine::make_operation(*this, plan<Kind>);
}

template struct Morphology<MorphologyKind::minimum>;
template struct Morphology<MorphologyKind::maximum>;
template struct Morphology<MorphologyKind::opening>;
template struct Morphology<MorphologyKind::closing>;
template struct Morphology<MorphologyKind::tophat>;
template struct Morphology<MorphologyKind::bottomhat>;
template struct Morphology<MorphologyKind::gradient>;

} // namespace climg
