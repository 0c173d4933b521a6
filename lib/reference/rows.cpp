#include "reference/rows.hpp"

#include "core/axes.hpp"
#include "core/pixel.hpp"
#include "reference/borders.hpp"

#include <algorithm>

namespace climg::reference {
namespace {

template <class T, bool Maximum> struct Loops {
    static T pick(T a, T b) {
        const T better = (Maximum ? b > a : b < a) ? b : a;
        if constexpr (std::is_floating_point_v<T>) {
            return std::isnan(a) ? b : better;
        } else {
            return better;
        }
    }

    static void combine(std::byte* to, const std::byte* a, const std::byte* b, Index count) {
        const auto* first = reinterpret_cast<const T*>(a);
        std::transform(first, first + count, reinterpret_cast<const T*>(b),
                       reinterpret_cast<T*>(to), [](T x, T y) { return pick(x, y); });
    }

    static void accumulate(std::byte* to, const std::byte* a, Index count) {
        auto* result = reinterpret_cast<T*>(to);
        const auto* other = reinterpret_cast<const T*>(a);
        for (Index i = 0; i < count; ++i) {
            result[i] = pick(result[i], other[i]);
        }
    }

    static void clear(std::byte* to, Index count) {
        using Limits = std::numeric_limits<T>;
        const T weakest = Maximum ? Limits::lowest() : Limits::max();
        std::fill_n(reinterpret_cast<T*>(to), count,
                    Limits::has_quiet_NaN ? Limits::quiet_NaN() : weakest);
    }
};

} // namespace

RowExtremum::RowExtremum(PixelType type, bool maximum) {
    const auto use = [this]<class Chosen>(Chosen) {
        combine = Chosen::combine;
        accumulate = Chosen::accumulate;
        clear = Chosen::clear;
    };
    dispatch(type, [&]<class T>(T) { maximum ? use(Loops<T, true>{}) : use(Loops<T, false>{}); });
}

RowReader::RowReader(const InputWindow& input, Border border, const Scalar& fill, Index first_x,
                     Index count)
    : input_(&input), border_(border), fill_(fill), columns_(static_cast<std::size_t>(count)) {
    std::size_t straight = 0;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        columns_[i] = locate(Axis::x, first_x + static_cast<Index>(i));
        const bool continues = straight > 0 && columns_[i] == columns_[i - 1] + 1;
        straight = columns_[i] == no_pixel ? 0 : continues ? straight + 1 : 1;
        if (straight > straight_count_) {
            straight_count_ = straight;
            straight_first_ = i + 1 - straight;
        }
    }
}

Index RowReader::locate(Axis axis, Index index) const {
    const Index folded = fold(index, input_->whole[axis], border_);
    if (folded == no_pixel) {
        return no_pixel;
    }
    // A window may lack what lies in the gaps of a sparse mask. Those values are never used.
    const Index place = modulo(folded - input_->origin[axis], input_->whole[axis]);
    return place < input_->pixels.shape()[axis] ? place : no_pixel;
}

void RowReader::read(Position row, std::byte* to) const {
    row.z = locate(Axis::z, row.z);
    row.y = locate(Axis::y, row.y);
    dispatch(input_->pixels.type(), [&]<class T>(T) {
        const T fill = saturate<T>(fill_);
        auto* result = reinterpret_cast<T*>(to);
        if (row.z == no_pixel || row.y == no_pixel) {
            std::fill_n(result, columns_.size(), fill);
            return;
        }
        const auto* pixels = reinterpret_cast<const T*>(input_->pixels.data(row));
        const auto gather = [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                result[i] = columns_[i] == no_pixel ? fill : pixels[columns_[i]];
            }
        };
        gather(0, straight_first_);
        if (straight_count_ > 0) {
            std::copy_n(pixels + columns_[straight_first_], straight_count_,
                        result + straight_first_);
        }
        gather(straight_first_ + straight_count_, columns_.size());
    });
}

} // namespace climg::reference
