#include "ops/restoration/support.hpp"

#include "core/pixel.hpp"

#include <climg/arrangement.hpp>
#include <climg/project.hpp>

namespace climg::restoration {

const Node& without_doubles(Planner& planner, const Node& image) {
    return needs_double(image.info.type) ? apply(planner, Cast{PixelType::float32}, {&image})
                                         : image;
}

const Node& add_mean(Planner& planner, const Node& image) {
    const Node* mean = &image;
    for (const Axis axis : spatial_axes) {
        if (image.info.shape[axis] > 1) {
            mean = &apply(planner, Project{axis, Reduction::mean}, {mean});
        }
    }
    return *mean;
}

void check_channels(const Shape& companion, std::string_view name, const Shape& image) {
    if (companion.c != 1 && companion.c != image.c) {
        throw InvalidArgument(text(name, " has ", companion.c, " channels; expected 1",
                                   image.c > 1 ? text(" or ", image.c) : "", ", as the image has"));
    }
}

} // namespace climg::restoration
