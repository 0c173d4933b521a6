#include "core/pixel.hpp"
#include "ops/arrangement/sideways.hpp"
#include "ops/geometry/mapping.hpp"
#include "ops/geometry/matrix.hpp"
#include "ops/geometry/resample.hpp"

#include <algorithm>
#include <cmath>

namespace climg {
namespace {

/// Drops the steps along axes of length 1, and refuses a map that leaves the range of coordinates.
AffineMap confined(AffineMap map, const Shape& output, const Zyx<bool>& averaged) {
    for (std::size_t i = 0; i < 3; ++i) {
        double farthest = std::abs(map[i][3]);
        for (std::size_t j = 0; j < 3; ++j) {
            const Index steps = extents(output)[j] - 1;
            map[i][j] = steps > 0 || averaged[i] ? map[i][j] : 0;
            farthest += std::abs(map[i][j]) * static_cast<double>(steps);
        }
        if (!(farthest <= Resampling::max_coordinate)) {
            throw InvalidArgument(text("the transform's matrix reaches a coordinate of ", farthest,
                                       "; expected at most ",
                                       static_cast<Index>(Resampling::max_coordinate)));
        }
    }
    return map;
}

/// Rounds a row that gives only whole numbers, but for the rounding errors that made it.
bool make_whole(std::array<double, 4>& row) {
    const auto near = [](double entry, double tolerance) {
        return std::abs(entry - std::rint(entry)) <= tolerance;
    };
    if (!near(row[0], 1e-15) || !near(row[1], 1e-15) || !near(row[2], 1e-15) ||
        !near(row[3], 1e-11)) {
        return false;
    }
    for (double& entry : row) {
        entry = std::rint(entry);
    }
    return true;
}

Resampling resampling_of(const ops::Mapping& mapping, int order, bool prefilter) {
    ops::check_order(order);
    Resampling resampling{.map = confined(mapping.map, mapping.output.shape, mapping.averaged),
                          .order = {order, order, order},
                          .prefilter = prefilter,
                          .averaged = mapping.averaged};
    if (const auto& normal = mapping.normal) {
        resampling.order[0] = std::min(order, 1);
        resampling.plane_shear = 0 - (*normal)[1] / (*normal)[0];
        if (!(std::abs(resampling.plane_shear) <= static_cast<double>(Shape::max_extent))) {
            throw InvalidArgument(text("the step shears each plane by ", resampling.plane_shear,
                                       " pixels; expected at most ", Shape::max_extent));
        }
    }
    // A spline passes through its samples, so at whole numbers it is a copy.
    for (std::size_t i = 0; i < 3; ++i) {
        const bool copies = (prefilter || order < 2) && !(i == 1 && resampling.plane_shear != 0);
        if (mapping.averaged[i] || (copies && make_whole(resampling.map[i]))) {
            resampling.order[i] = 0;
        }
    }
    return resampling;
}

/// The same mapping, for an input and an output in which y and x have changed places.
void exchange_y_and_x(ops::Mapping& mapping, Zyx<double>& normal) {
    std::swap(mapping.map[1], mapping.map[2]);
    for (auto& row : mapping.map) {
        std::swap(row[1], row[2]);
    }
    std::swap(mapping.averaged[1], mapping.averaged[2]);
    std::swap(mapping.output.shape.y, mapping.output.shape.x);
    std::swap(normal[1], normal[2]);
}

template <class T>
const engine::Node& plan(engine::Planner& planner, const T& transform, const engine::Node& input) {
    const PixelType type = result_type(input.info.type, transform.type);
    static_cast<void>(to_string(transform.border)); // Checks it.
    ops::Mapping mapping = ops::mapping_of(transform, input.info);
    mapping.output.type = type;

    // Planes can be sheared along y only.
    const bool is_turned = mapping.normal && (*mapping.normal)[2] != 0;
    if (is_turned) {
        exchange_y_and_x(mapping, *mapping.normal);
    }
    const auto turn = [&](const engine::Node& image) -> const engine::Node& {
        return is_turned ? ops::add_exchange(planner, image, Axis::y) : image;
    };

    bool prefilter = true;
    bool planar = false;
    if constexpr (std::same_as<T, Affine>) {
        prefilter = transform.prefilter;
        planar = ops::is_planar(transform.matrix, input.info.shape.z);
    }
    Resampling resampling = resampling_of(mapping, transform.order, prefilter);
    // Without its prefilter, a spline would blur across the slices.
    resampling.order[0] = planar ? 0 : resampling.order[0];
    resampling.border = transform.border;
    resampling.fill = transform.fill;
    return turn(ops::add_resampling(planner, resampling, turn(input), mapping.output));
}

template <class T> Geometry geometry_of(const T& transform, const ImageInfo& input) {
    input.shape.validate();
    validate(input.spacing);
    const ops::Mapping mapping = ops::mapping_of(transform, input);
    return {ops::to_matrix(mapping.map), mapping.output.shape, mapping.output.spacing};
}

Point moved(const AffineMap& map, const Point& point) {
    const auto [z, y, x] = ops::apply(map, {point.z, point.y, point.x});
    return {z, y, x};
}

Composition alone(const Transform& transform) {
    return std::visit(
        [&](const auto& step) {
            return Composition{{transform}, step.order, step.border, step.fill, step.type};
        },
        transform);
}

} // namespace

Point Geometry::to_input(const Point& output) const {
    return moved(ops::to_map(matrix, shape.z), output);
}

Point Geometry::to_output(const Point& input) const {
    return moved(ops::invert(ops::to_map(matrix, shape.z)), input);
}

Composition compose(const Composition& first, const Composition& second) {
    Composition both = first;
    both.steps.insert(both.steps.end(), second.steps.begin(), second.steps.end());
    both.order = std::max(first.order, second.order);
    both.type = second.type ? second.type : first.type;
    return both;
}

Composition compose(const Transform& first, const Transform& second) {
    return compose(alone(first), alone(second));
}

Composition compose(const Composition& first, const Transform& second) {
    return compose(first, alone(second));
}

Composition compose(const Transform& first, const Composition& second) {
    return compose(alone(first), second);
}

Geometry Affine::geometry(const ImageInfo& input) const {
    return geometry_of(*this, input);
}
Affine::operator Operation() const {
    return engine::make_operation(*this, plan<Affine>);
}

Geometry Zoom::geometry(const ImageInfo& input) const {
    return geometry_of(*this, input);
}
Zoom::operator Operation() const {
    return engine::make_operation(*this, plan<Zoom>);
}

Geometry Rotate::geometry(const ImageInfo& input) const {
    return geometry_of(*this, input);
}
Rotate::operator Operation() const {
    return engine::make_operation(*this, plan<Rotate>);
}

Geometry Shift::geometry(const ImageInfo& input) const {
    return geometry_of(*this, input);
}
Shift::operator Operation() const {
    return engine::make_operation(*this, plan<Shift>);
}

Geometry Isotropic::geometry(const ImageInfo& input) const {
    return geometry_of(*this, input);
}
Isotropic::operator Operation() const {
    return engine::make_operation(*this, plan<Isotropic>);
}

Geometry Deskew::geometry(const ImageInfo& input) const {
    return geometry_of(*this, input);
}
Deskew::operator Operation() const {
    return engine::make_operation(*this, plan<Deskew>);
}

Geometry Composition::geometry(const ImageInfo& input) const {
    return geometry_of(*this, input);
}
Composition::operator Operation() const {
    return engine::make_operation(*this, plan<Composition>);
}

} // namespace climg
