#include "core/border.hpp"
#include "core/pixel.hpp"
#include "ops/convolution/convolution.hpp"
#include "ops/convolution/neighbourhood.hpp"
#include "ops/convolution/quotient.hpp"
#include "ops/morphology/offsets.hpp"

#include <climg/expression.hpp>
#include <climg/filters.hpp>

#include <algorithm>

namespace climg {
namespace {

using engine::Node;
using engine::Planner;

/// Adds up the pixels under a footprint: a convolution whose weights are 1.
class Summation {
public:
    explicit Summation(const Extremum& filter)
        : border_(filter.border), stencil_{.first = ops::bounds_of(filter).first,
                                           .size = filter.size} {
        if (filter.form == Extremum::Form::box) {
            ops::check_box(filter, Mean::max_side, Mean::max_pixels);
            count_ = filter.size[0] * filter.size[1] * filter.size[2];
            return;
        }
        ops::check_box(filter, Mean::max_side, Weights::max_count);
        stencil_.weights.resize(stencil_.place(filter.size[0], 0, 0));
        for (const auto& [z, y, x] : ops::cells_of(filter)) {
            stencil_.weights[stencil_.place(z, y, x)] = 1;
            ++count_;
        }
    }

    [[nodiscard]] Index count() const { return count_; }

    /// The sums are taken in the type `real`, and stay in it. `Number` can hold any of them.
    template <class Number>
    const Node& add(Planner& planner, const Node& image, PixelType real, Number fill) const {
        ops::Convolution sum{.border = border_, .fill = fill, .real = real, .output = real};
        if (!stencil_.weights.empty()) {
            return ops::add_convolution(planner, sum, stencil_, image);
        }
        const Node* sums = &image;
        for (std::size_t i = 0; i < 3; ++i) {
            const Index size = stencil_.size[i];
            if (size > 1 || (i == 2 && count_ == 1)) {
                sum.sums.push_back({spatial_axes[i],
                                    std::vector(static_cast<std::size_t>(size), 1.0),
                                    stencil_.first[i] + size / 2});
            }
            // Beyond the edge, the next axis meets sums of the fill value.
            if (i == 2 || fill != 0) {
                sums = &ops::add_convolution(planner, sum, *sums);
                sum.sums.clear();
                sum.fill = fill *= static_cast<Number>(size);
            }
        }
        return *sums;
    }

private:
    Border border_;
    Stencil stencil_; ///< A box has no weights.
    Index count_ = 0;
};

const Node& add_exact_mean(Planner& planner, const Summation& summation, const Scalar& fill,
                           const Node& image) {
    const auto bits = static_cast<int>(8 * size_of(image.info.type));
    std::vector<const Node*> sums;
    if (bits == 64) {
        for (const bool high : {false, true}) {
            sums.push_back(&summation.add(planner, ops::add_half(planner, image, high),
                                          PixelType::int64, ops::half_of(fill, high)));
        }
    } else {
        const bool fits_32 = summation.count() << bits <= std::numeric_limits<std::int32_t>::max();
        sums = {&summation.add(planner, image, fits_32 ? PixelType::int32 : PixelType::int64,
                               saturate<std::int64_t>(fill))};
    }
    return ops::add_quotient(planner, sums, summation.count(), image.info);
}

const Node& plan_mean(Planner& planner, const Mean& mean, const Node& image) {
    ImageInfo result = image.info;
    result.type = result_type(image.info.type, mean.type);
    const Extremum filter =
        ops::resolve_whole(mean.footprint, mean.origin, mean.border, mean.fill, result);
    const Summation summation(filter);
    const Scalar fill = uses_fill(filter.border) ? mean.fill : 0;
    if (!is_float(result.type)) {
        return add_exact_mean(planner, summation, fill, image);
    }
    const PixelType real = ops::real_for(planner, image.info.type, result.type);
    const Node& sums = summation.add(planner, image, real, saturate<double>(fill));
    return apply(planner, Calc{input() / summation.count(), result.type}, {&sums});
}

} // namespace

Mean::operator Operation() const {
    return engine::make_operation(*this, plan_mean);
}

} // namespace climg
