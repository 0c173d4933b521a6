#include "ops/morphology/offsets.hpp"

#include <algorithm>
#include <cmath>

namespace climg::ops {
namespace {

/// Calls `add(z, y, x, length)` for each run, in the coordinates of the bounding box.
template <class Add> void scan_ball(const Extremum& filter, Add add) {
    const auto share = [&](std::size_t axis, Index offset) {
        const double ratio = offset == 0 ? 0 : static_cast<double>(offset) / filter.radius[axis];
        return ratio * ratio;
    };
    constexpr double whole = 1 + 1e-9;
    const Zyx<Index> half{filter.size[0] / 2, filter.size[1] / 2, filter.size[2] / 2};
    for (Index z = 0; z < filter.size[0]; ++z) {
        for (Index y = 0; y < filter.size[1]; ++y) {
            const double used = share(0, z - half[0]) + share(1, y - half[1]);
            // The root only says where to start: the definition itself decides.
            const double root = filter.radius[2] * std::sqrt(std::max(whole - used, 0.0));
            Index reach = std::min(half[2], static_cast<Index>(root) + 1);
            while (reach >= 0 && used + share(2, reach) > whole) {
                --reach;
            }
            if (reach >= 0) {
                add(z, y, half[2] - reach, 2 * reach + 1);
            }
        }
    }
}

template <class Add> void scan_mask(const Extremum& filter, Add add) {
    const std::uint8_t* row = filter.mask->pixels<std::uint8_t>().data();
    for (Index number = 0; number < filter.size[0] * filter.size[1]; ++number) {
        const std::uint8_t* end = row + filter.size[2];
        for (const std::uint8_t* start = row; start != end;) {
            start = std::find_if(start, end, [](std::uint8_t pixel) { return pixel != 0; });
            const std::uint8_t* stop = std::find(start, end, 0);
            if (start != stop) {
                add(number / filter.size[1], number % filter.size[1], start - row, stop - start);
            }
            start = stop;
        }
        row = end;
    }
}

} // namespace

Bounds bounds_of(const Extremum& filter) {
    Bounds bounds;
    for (std::size_t i = 0; i < 3; ++i) {
        const Index before = filter.centre[i];
        const Index after = filter.size[i] - 1 - before;
        bounds.first[i] = -(filter.mirrored ? after : before);
        bounds.last[i] = filter.mirrored ? before : after;
    }
    return bounds;
}

Bounds bounds_of(std::span<const Run> runs) {
    const Zyx<Index> any{runs.front().z, runs.front().y, runs.front().x};
    Bounds bounds{any, any};
    for (const Run& run : runs) {
        const Zyx<Index> first{run.z, run.y, run.x};
        const Zyx<Index> last{run.z, run.y, run.x + run.length - 1};
        for (std::size_t i = 0; i < 3; ++i) {
            bounds.first[i] = std::min(bounds.first[i], first[i]);
            bounds.last[i] = std::max(bounds.last[i], last[i]);
        }
    }
    return bounds;
}

Extremum exchanged(Extremum filter, Axis axis) {
    const std::size_t other = axis == Axis::z ? 0 : 1;
    std::swap(filter.size[other], filter.size[2]);
    std::swap(filter.centre[other], filter.centre[2]);
    std::swap(filter.radius[other], filter.radius[2]);
    for (std::shared_ptr<const Image>* image : {&filter.mask, &filter.heights}) {
        if (*image) {
            const ConstImageView view = (*image)->view();
            ImageInfo info{.shape = view.shape(), .type = view.type()};
            Strides strides = view.strides();
            std::swap(info.shape[axis], info.shape.x);
            std::swap(strides[axis], strides.x);
            *image = std::make_shared<const Image>(ConstImageView(view.data(), info, strides));
        }
    }
    return filter;
}

std::vector<Run> runs_of(const Extremum& filter) {
    std::vector<Run> runs;
    runs.reserve(static_cast<std::size_t>(filter.size[0] * filter.size[1]));
    const auto add = [&](Index z, Index y, Index x, Index length) {
        const auto offset = [&](std::size_t axis, Index element) {
            return static_cast<std::int32_t>((element - filter.centre[axis]) *
                                             (filter.mirrored ? -1 : 1));
        };
        runs.push_back({offset(0, z), offset(1, y), offset(2, filter.mirrored ? x + length - 1 : x),
                        static_cast<std::int32_t>(length)});
    };
    filter.form == Extremum::Form::ball ? scan_ball(filter, add) : scan_mask(filter, add);
    if (filter.mirrored) {
        std::reverse(runs.begin(), runs.end());
    }
    return runs;
}

} // namespace climg::ops
