#include "core/text.hpp"
#include "ops/matrix_text.hpp"

#include <climg/error.hpp>
#include <climg/weights.hpp>

#include <cmath>

namespace climg {

Weights::Weights() : Weights{{1.0}} {}

Weights::Weights(std::initializer_list<std::initializer_list<double>> rows)
    : Weights(ops::weights_of_planes({ops::NumberRows(rows.begin(), rows.end())})) {}

Weights::Weights(const ConstImageView& pixels) : shape_(pixels.shape()) {
    if (shape_.t * shape_.c != 1) {
        throw InvalidArgument(
            text("the weights have shape ", shape_, "; expected one frame and channel"));
    }
    if (shape_.pixels() == 0 || shape_.pixels() > max_count) {
        throw InvalidArgument(
            text("there are ", shape_.pixels(), " weights; expected 1 to ", max_count));
    }
    std::vector<double> values(static_cast<std::size_t>(shape_.pixels()));
    copy(pixels, ImageView(values.data(), shape_));
    for (const double value : values) {
        if (!std::isfinite(value)) {
            throw InvalidArgument(text("a weight is ", value, "; expected finite numbers"));
        }
    }
    values_ = std::make_shared<const std::vector<double>>(std::move(values));
}

Weights ops::weights_of_planes(const std::vector<NumberRows>& planes) {
    if (planes.empty() || planes.front().empty() || planes.front().front().empty()) {
        throw InvalidArgument("the weights are empty; expected rows of numbers, such as '1,2,1'");
    }
    const Shape shape{.z = std::ssize(planes),
                      .y = std::ssize(planes.front()),
                      .x = std::ssize(planes.front().front())};
    std::vector<double> values;
    for (const NumberRows& plane : planes) {
        if (std::ssize(plane) != shape.y) {
            throw InvalidArgument(text("the weights have planes of ", shape.y, " and ",
                                       plane.size(), " rows; expected one height"));
        }
        for (const std::vector<double>& row : plane) {
            if (std::ssize(row) != shape.x) {
                throw InvalidArgument(text("the weights have rows of ", shape.x, " and ",
                                           row.size(), " numbers; expected one length"));
            }
            values.insert(values.end(), row.begin(), row.end());
        }
    }
    return Weights(ConstImageView(values.data(), shape));
}

} // namespace climg
