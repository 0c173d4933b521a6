#include "reference/look_around.hpp"

#include "core/parallel.hpp"
#include "core/pixel.hpp"
#include "core/views.hpp"
#include "reference/flood.hpp"
#include "reference/spans.hpp"
#include "reference/voxels.hpp"

#include <algorithm>

namespace climg::reference {
namespace {

/// Positions are within the inputs' window.
class Surroundings {
public:
    Surroundings(Look look, int connectivity, std::span<const InputWindow> inputs)
        : first_(inputs.front().pixels), second_(inputs.back().pixels),
          ranks_(first_.type(), look == Look::summits),
          neighbours_(neighbours(connectivity, first_.shape())) {}

    [[nodiscard]] bool is_summit(const Position& at) const {
        return !(is_float(first_.type()) && rank(at) == Ranks::nan) && !has_lower_neighbour(at);
    }

    [[nodiscard]] std::uint32_t first_steps(const Position& at) const {
        switch (pixel_at<Role>(second_, at)) {
        case Role::outside: return barred;
        case Role::marker: return 0;
        default: return has_lower_neighbour(at) ? 1 : unreached;
        }
    }

    [[nodiscard]] int parent(const Position& at) const {
        const auto steps = [&](const Position& of) { return pixel_at<std::uint32_t>(second_, of); };
        int parent = itself;
        if (steps(at) > 0 && steps(at) < unreached) {
            std::pair least(Ranks::nan, barred);
            for_each_neighbour(at, [&](const Neighbour& neighbour, const Position& other) {
                if (const std::pair found(rank(other), steps(other)); found < least) {
                    least = found;
                    parent = neighbour.number;
                }
            });
        }
        return parent;
    }

    [[nodiscard]] Stroke stroke(const Position& at) const {
        int code = 1; // scikit-image's.
        for_each_neighbour(at, [&](const Neighbour& neighbour, const Position& other) {
            const bool is_corner = neighbour.step.y != 0 && neighbour.step.x != 0;
            code += rank(other) != rank(at) ? 0 : is_corner ? 10 : 2;
        });
        const auto is_among = [&](std::initializer_list<int> codes) {
            return rank(at) != 0 && std::count(codes.begin(), codes.end(), code) > 0;
        };
        return is_among({5, 7, 15, 17, 25, 27}) ? Stroke::straight
               : is_among({21, 33})             ? Stroke::diagonal
               : is_among({13, 23})             ? Stroke::bent
                                                : Stroke::none;
    }

private:
    [[nodiscard]] Key rank(const Position& at) const { return ranks_.read(first_.data(at)); }

    template <class Visit> void for_each_neighbour(const Position& at, Visit visit) const {
        for (const Neighbour& neighbour : neighbours_) {
            if (const Position other = at + neighbour.step; holds(first_.shape(), other)) {
                visit(neighbour, other);
            }
        }
    }

    [[nodiscard]] bool has_lower_neighbour(const Position& at) const {
        return std::any_of(neighbours_.begin(), neighbours_.end(),
                           [&, own = rank(at)](const Neighbour& neighbour) {
                               const Position other = at + neighbour.step;
                               return holds(first_.shape(), other) && rank(other) < own;
                           });
    }

    const ConstImageView& first_;
    const ConstImageView& second_;
    Ranks ranks_;
    std::vector<Neighbour> neighbours_;
};

} // namespace

void look_around(Look look, int connectivity, std::span<const InputWindow> inputs,
                 const OutputWindow& output) {
    const Surroundings surroundings(look, connectivity, inputs);
    const ImageView& to = output.pixels;
    const Shape& shape = to.shape();
    const Position shift = output.origin - inputs.front().origin;
    parallel_for(shape.pixels() / shape.x, divide_up(pixels_per_thread, shape.x),
                 [&](Index begin, Index end) {
                     for (Index row = begin; row < end; ++row) {
                         for (Position at = row_position(shape, row); at.x < shape.x; ++at.x) {
                             const Position from = at + shift;
                             switch (look) {
                             case Look::summits:
                                 pixel_at<bool>(to, at) = surroundings.is_summit(from);
                                 break;
                             case Look::first_steps:
                                 pixel_at<std::uint32_t>(to, at) = surroundings.first_steps(from);
                                 break;
                             case Look::parents:
                                 pixel_at<std::uint8_t>(to, at) =
                                     static_cast<std::uint8_t>(surroundings.parent(from));
                                 break;
                             case Look::strokes:
                                 pixel_at<Stroke>(to, at) = surroundings.stroke(from);
                                 break;
                             }
                         }
                     }
                 });
}

} // namespace climg::reference
