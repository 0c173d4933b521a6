#include "core/border.hpp"
#include "core/pixel.hpp"
#include "ops/geometry/matrix.hpp"
#include "ops/geometry/resample.hpp"
#include "ops/inquiries.hpp"
#include "ops/restoration/register.hpp"
#include "ops/statistics/tables.hpp"

#include <algorithm>
#include <cmath>

namespace climg {
namespace restoration {
namespace {

using Shifts = std::vector<Zyx<double>>;

/// The shift of each frame. Of a table with several channels, only the rows of one count.
Shifts shifts_in(const Table& table, Index channel, const Shape& image) {
    const std::vector<Scalar> frames = statistics::required_numbers(table, "t");
    const auto channels = statistics::numbers_in(table, "c").value_or(std::vector<Scalar>());
    const auto channel_in = [](const Scalar& cell) { return statistics::whole_number(cell, "c"); };
    const bool has_several = std::any_of(channels.begin(), channels.end(), [&](const Scalar& cell) {
        return channel_in(cell) != channel_in(channels.front());
    });
    Zyx<std::vector<Scalar>> columns;
    for (std::size_t i = 0; i < 3; ++i) {
        const bool may_lack =
            extents(image)[i] == 1 && !statistics::numbers_in(table, shift_columns[i]);
        columns[i] = may_lack ? std::vector<Scalar>(frames.size(), 0)
                              : statistics::required_numbers(table, shift_columns[i]);
    }
    std::map<Index, Zyx<double>> by_frame;
    for (std::size_t row = 0; row < frames.size(); ++row) {
        if (has_several && channel_in(channels[row]) != channel) {
            continue;
        }
        const auto [place, is_new] =
            by_frame.try_emplace(statistics::whole_number(frames[row], "t"));
        if (!is_new) {
            throw InvalidArgument(
                text("the table has several shifts for frame ", place->first,
                     "; if it is that of a batch, keep only the rows of one file"));
        }
        for (std::size_t i = 0; i < 3; ++i) {
            const double shift = place->second[i] = saturate<double>(columns[i][row]);
            if (!(std::abs(shift) < static_cast<double>(extents(image)[i]))) {
                throw InvalidArgument(text(
                    "the table's ", shift_columns[i], " is ", shift, " for frame ", place->first,
                    "; expected less than the image's length, which is ", extents(image)[i]));
            }
        }
    }
    Shifts shifts;
    for (Index t = 0; t < image.t && by_frame.contains(t); ++t) {
        shifts.push_back(by_frame[t]);
    }
    if (const bool lacks = std::ssize(shifts) < image.t; lacks || std::ssize(by_frame) > image.t) {
        throw InvalidArgument(
            text(lacks ? "the table has no shift for frame " : "the table goes on to frame ",
                 lacks ? std::ssize(shifts) : by_frame.rbegin()->first,
                 "; expected one for each t from 0 to ", image.t - 1));
    }
    return shifts;
}

/// The pixels that come from within every frame, as far as shifts can be measured.
Region common_area(const Shifts& shifts, const Shape& image) {
    constexpr double accuracy = 0.1;
    Region area{.shape = image};
    for (std::size_t i = 0; i < 3; ++i) {
        const Axis axis = spatial_axes[i];
        Index end = image[axis];
        for (const Zyx<double>& shift : shifts) {
            area.origin[axis] =
                std::max(area.origin[axis], static_cast<Index>(std::ceil(shift[i] - accuracy)));
            end = std::min(end, image[axis] + static_cast<Index>(std::floor(shift[i] + accuracy)));
        }
        if (end <= area.origin[axis]) {
            throw InvalidArgument(text("the frames drift so far along ", letter(axis),
                                       " that they have no area in common to crop to"));
        }
        area.shape[axis] = end - area.origin[axis];
    }
    return area;
}

const Node& plan_stabilization(Planner& planner, const Stabilize& options, engine::Nodes images) {
    const Node& image = *images.front();
    ops::check_order(options.order);
    static_cast<void>(to_string(options.border)); // Checks it.
    const std::vector<Index> channels = ops::chosen_channels(options.channel, image.info);
    if (channels.size() > 1) {
        throw InvalidArgument(
            text("got ", channels.size(), " channels to judge the drift by; expected one"));
    }
    Region area{.shape = image.info.shape};
    ops::FrameShifts shifts;
    if (options.shifts && images.size() > 1) {
        throw InvalidArgument(
            "got a table of shifts, and also a reference; expected one of the two");
    }
    if (options.shifts) {
        Shifts given = shifts_in(*options.shifts, channels.front(), area.shape);
        area = options.crop ? common_area(given, area.shape) : area;
        shifts = [given = std::move(given)] { return given; };
    } else if (options.crop) {
        throw InvalidArgument("cropping needs the shifts beforehand; measure them with Register");
    } else {
        shifts = [drift = add_registration(planner, {options.to, options.channel}, images)] {
            return drift(0);
        };
    }
    const Border border =
        options.crop && uses_fill(options.border) ? Border::nearest : options.border;
    Resampling resampling{.map = ops::identity_map, .border = border, .fill = options.fill};
    for (std::size_t i = 0; i < 3; ++i) {
        const bool moves = extents(image.info.shape)[i] > 1;
        resampling.order[i] = moves ? options.order : 0;
        resampling.map[i][3] = static_cast<double>(area.origin[spatial_axes[i]]);
    }
    ImageInfo output = image.info;
    output.shape = area.shape;
    output.type = result_type(output.type, options.type);
    return ops::add_shifts(planner, resampling, std::move(shifts), image, output);
}

} // namespace
} // namespace restoration

Stabilize::operator Operation() const {
    const auto plan = [options = *this](engine::Planner& planner,
                                        engine::Nodes images) -> const engine::Node& {
        return restoration::plan_stabilization(planner, options, images);
    };
    return engine::with_arity(engine::make_operation(2, plan), 2, 1);
}

} // namespace climg
