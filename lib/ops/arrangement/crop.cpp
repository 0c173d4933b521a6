#include "core/channels.hpp"
#include "engine/picking.hpp"
#include "ops/arrangement/pick.hpp"

#include <climg/arrangement.hpp>

// Crops and flips, which both keep a lattice of their input.

namespace climg {
namespace {

using engine::Node;
using engine::Planner;

/// The indices that a selection keeps.
struct Progression {
    Index first = 0;
    Index count = 1;
    Index step = 1;
};

std::string spelling(const Slice& slice) {
    const auto end = [](std::optional<Index> index) { return index ? text(*index) : ""; };
    return text(end(slice.start), ':', end(slice.stop),
                slice.step == 1 ? "" : text(':', slice.step));
}

/// Reads a selection of one axis of an image.
class Selector {
public:
    Selector(Planner& planner, const ImageInfo& image, Axis axis)
        : planner_(planner), axis_(axis), length_(image.shape[axis]) {
        if (axis == Axis::c && std::ssize(image.channel_names) == length_) {
            names_ = image.channel_names;
        }
    }

    Progression operator()(const Slice& slice) const {
        if (slice.step == 0) {
            refuse(spelling(slice), "a step other than 0");
        }
        // Going backwards, the ends are the last index and the one before the first.
        const Index low = slice.step > 0 ? 0 : -1;
        const Index high = low + length_;
        const auto bound = [&](std::optional<Index> index, Index fallback) {
            return index ? std::clamp(from_start(*index), low, high) : fallback;
        };
        const Index first = bound(slice.start, slice.step > 0 ? low : high);
        const Index span = bound(slice.stop, slice.step > 0 ? high : low) - first;
        if (span == 0 || (span > 0) != (slice.step > 0)) {
            throw InvalidArgument(text(letter(axis_), " is ", spelling(slice),
                                       ", which keeps nothing of ", extent()));
        }
        if (overshoots(slice.start) || overshoots(slice.stop)) {
            planner_.notice(text(letter(axis_), " is ", spelling(slice),
                                 ", which is cut off to fit ", extent()));
        }
        return {first, (span > 0 ? span - 1 : span + 1) / slice.step + 1, slice.step};
    }

    Progression operator()(Index index) const {
        if (index >= -length_ && index < length_) {
            return {from_start(index)};
        }
        // Channels are often named for a wavelength, which a command line reads as a number.
        if (std::find(names_.begin(), names_.end(), text(index)) != names_.end()) {
            return (*this)(text(index));
        }
        refuse(text(index), text("an index from ", -length_, " to ", length_ - 1, or_a_name()));
    }

    Progression operator()(const std::string& name) const {
        const auto found = std::find(names_.begin(), names_.end(), name);
        if (found == names_.end() || name.empty()) {
            const bool unnamed = axis_ == Axis::c && names_.empty();
            refuse(quote(name), text("an index, a slice such as 0:2", or_a_name(),
                                     unnamed ? " (the image's channels have no names)" : ""));
        }
        if (const auto again = std::find(found + 1, names_.end(), name); again != names_.end()) {
            refuse(quote(name), text("an index, since channels ", found - names_.begin(), " and ",
                                     again - names_.begin(), " both have that name"));
        }
        return {found - names_.begin()};
    }

private:
    [[nodiscard]] Index from_start(Index index) const {
        return index < 0 ? index + length_ : index;
    }

    [[nodiscard]] bool overshoots(std::optional<Index> index) const {
        return index && (*index > length_ || *index < -length_ - 1);
    }

    [[nodiscard]] std::string extent() const { return text("an axis of length ", length_); }

    [[nodiscard]] std::string or_a_name() const {
        std::vector<std::string> quoted;
        for (const std::string& name : names_) {
            if (!name.empty()) {
                quoted.push_back(quote(name));
            }
        }
        return quoted.empty() ? "" : text(", or one of the names ", join(quoted, ", "));
    }

    [[noreturn]] void refuse(const std::string& given, const std::string& expected) const {
        throw InvalidArgument(text(letter(axis_), " is ", given, "; expected ", expected));
    }

    Planner& planner_;
    Axis axis_;
    Index length_;
    std::span<const std::string> names_;
};

/// Null unless the lattice skips frames, channels or slices.
std::shared_ptr<const engine::Picking> picking_for(Lattice lattice, const Shape& input,
                                                   const ImageInfo& result) {
    Lattice planes{input};
    for (const Axis axis : {Axis::t, Axis::c, Axis::z}) {
        if (std::abs(lattice.step[axis]) > 1) {
            planes.shape[axis] = lattice.shape[axis];
            planes.first[axis] = std::exchange(lattice.first[axis], 0);
            planes.step[axis] = std::exchange(lattice.step[axis], 1);
        }
    }
    if (planes == Lattice{input}) {
        return nullptr;
    }
    const auto rest = [lattice, result](Planner& planner, const Node& kept) -> const Node& {
        return planner.add(ops::pick_step(planner, kept, lattice, all_axes, result));
    };
    return std::make_shared<engine::Picking>(engine::Picking{planes, rest});
}

const Node& plan_selections(Planner& planner, const std::array<Selection, 5>& selections,
                            const Node& input) {
    ImageInfo result = input.info;
    Lattice lattice;
    for (const Axis axis : all_axes) {
        const Progression kept = std::visit(Selector(planner, input.info, axis),
                                            selections[static_cast<std::size_t>(axis)]);
        lattice.first[axis] = kept.first;
        lattice.shape[axis] = kept.count;
        lattice.step[axis] = kept.count > 1 ? kept.step : 1;
        auto* size =
            axis == Axis::t ? &result.frame_interval : ops::size_along(result.spacing, axis);
        if (size != nullptr && *size) {
            *size = **size * std::abs(static_cast<double>(kept.step));
        }
        if (axis == Axis::c) {
            keep_channels(result, kept.first, kept.count, kept.step);
            // Red, green and blue can do without alpha, but not without each other.
            result.rgb = result.rgb && kept.first == 0 && kept.step == 1 && kept.count >= 3;
        }
    }
    result.shape = lattice.shape;
    if (lattice == Lattice{input.info.shape} && result == input.info) {
        return input;
    }
    engine::Step step = ops::pick_step(planner, input, lattice, all_axes, result);
    step.picking = picking_for(lattice, input.info.shape, result);
    return planner.add(std::move(step));
}

} // namespace

Crop::operator Operation() const {
    return engine::make_operation(std::array{t, c, z, y, x}, plan_selections);
}

Flip::operator Operation() const {
    check_axis(axis);
    std::array<Selection, 5> selections;
    selections[static_cast<std::size_t>(axis)] = Slice{.step = -1};
    return engine::make_operation(selections, plan_selections);
}

} // namespace climg
