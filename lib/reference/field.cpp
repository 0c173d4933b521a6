#include "reference/field.hpp"

#include "core/pixel.hpp"
#include "core/views.hpp"
#include "reference/resampling.hpp"

#include <vector>

namespace climg::reference {

void read_field(const ConstImageView& field, const Position& first, std::span<double> coordinates) {
    dispatch(field.type(), [&]<class T>(T) {
        for (const auto* given = reinterpret_cast<const T*>(field.data(first));
             double& coordinate : coordinates) {
            coordinate = std::clamp(static_cast<double>(*given++), -Resampling::max_coordinate,
                                    Resampling::max_coordinate);
        }
    });
}

Between range_of(const ConstImageView& field, const Between& limits) {
    const Shape& shape = field.shape();
    std::vector<double> row(static_cast<std::size_t>(shape.x));
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (Index number = 0; number < shape.z * shape.y; ++number) {
        read_field(field, row_position(shape, number), row);
        for (const double coordinate : row) {
            if (coordinate > limits.first - 1.0 && coordinate < limits.last + 1.0) {
                low = std::min(low, coordinate);
                high = std::max(high, coordinate);
            }
        }
    }
    return low > high ? Between{}
                      : Between{static_cast<std::int32_t>(std::floor(low)),
                                static_cast<std::int32_t>(std::ceil(high))};
}

} // namespace climg::reference
