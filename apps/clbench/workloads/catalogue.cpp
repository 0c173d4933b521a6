#include "clbench/workloads/catalogue.hpp"

#include "core/axes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace climg::bench {
namespace {

using enum PixelType;

constexpr Shape head{.z = 120, .y = 160, .x = 160};
constexpr Shape photo{.y = 1500, .x = 2000};
constexpr Shape slide{.y = 4096, .x = 4096};
constexpr Shape volume{.z = 256, .y = 512, .x = 512};
constexpr Shape stack{.z = 128, .y = 1024, .x = 1024};

ImageInfo image(const Shape& shape, PixelType type) {
    return {.shape = shape, .type = type};
}

Workload tophat(std::string name, const char* footprint, const std::string& radius,
                const Shape& shape, PixelType type) {
    return {std::move(name),
            "tophat",
            {{"footprint", footprint}, {"radius", radius}},
            image(shape, type)};
}

Workload magnification(std::string name, const char* order, const Shape& shape) {
    return {std::move(name),
            "affine",
            {{"matrix", "0.5,0,0;0,0.5,0;0,0,0.5"},
             {"shape", text(2 * shape.z, ',', 2 * shape.y, ',', 2 * shape.x)},
             {"order", order},
             {"type", "float32"}},
            image(shape, float32)};
}

/// Rz(30) Ry(10) Rx(5), about the centre of the image.
std::string tilt_matrix(const Shape& shape) {
    Zyx<Zyx<double>> matrix{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    const Zyx<double> degrees{30, 10, 5};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double cosine = std::cos(degrees[axis] * std::numbers::pi / 180);
        const double sine = std::sin(degrees[axis] * std::numbers::pi / 180);
        for (Zyx<double>& row : matrix) {
            double& a = row[(axis + 1) % 3];
            double& b = row[(axis + 2) % 3];
            std::tie(a, b) = std::pair(a * cosine + b * sine, b * cosine - a * sine);
        }
    }
    const auto centre = [&shape](std::size_t axis) {
        return static_cast<double>(extents(shape)[axis] - 1) / 2;
    };
    const auto digits = [](double value) { return text(std::round(value * 1e6) / 1e6); };
    std::vector<std::string> rows;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto [z, y, x] = matrix[axis];
        const double shift = centre(axis) - z * centre(0) - y * centre(1) - x * centre(2);
        rows.push_back(join({digits(z), digits(y), digits(x), digits(shift)}, ","));
    }
    return join(rows, ";");
}

Workload tilt(std::string name, const char* order, const Shape& shape) {
    return {std::move(name),
            "affine",
            {{"matrix", tilt_matrix(shape)}, {"order", order}},
            image(shape, float32)};
}

/// Makes the large shapes smaller for a quick run, and marks the workloads that use them.
struct Sizes {
    bool quick;

    [[nodiscard]] Shape operator()(Shape shape) const {
        if (quick) {
            shape.y /= shape.z > 1 ? 2 : 4;
            shape.x /= shape.z > 1 ? 2 : 4;
            shape.z = divide_up(shape.z, 4);
        }
        return shape;
    }
    [[nodiscard]] std::string operator()(const std::string& name) const {
        return text(name, quick ? small_suffix : "");
    }
};

std::vector<Workload> segmentation(const Shape& shape) {
    using enum Picture;
    const auto on = [&](const char* name, const char* operation, std::vector<Picture> pictures,
                        ops::Example options = {}) {
        return Workload{name, operation, std::move(options),
                        image(shape, type_of(pictures.front())), pictures};
    };
    return {
        {"threshold", "threshold", {}, image(shape, uint16)},
        on("label", "label", {blobs}),
        on("label-noise", "label", {speckle}),
        on("label-spiral", "label", {spiral}),
        on("label-solid", "label", {solid}),
        on("fill-holes", "fill_holes", {blobs}),
        on("distance", "distance", {blobs}),
        on("distance-far", "distance", {pierced}),
        on("expand-labels", "expand_labels", {labels}, {{"distance", "10"}}),
        on("measure", "measure", {labels, spots},
           {{"intensity", "1"},
            {"columns",
             "area,start,stop,centroid,intensity_mean,intensity_min,intensity_max,intensity_std"}}),
        on("voronoi-otsu", "voronoi_otsu", {spots}, {{"spot_sigma", "4"}, {"outline_sigma", "1"}}),
        on("watershed", "watershed", {basins, markers, blobs}, {{"mask", "1"}}),
    };
}

Workload in_sweep(Workload workload, const std::string& series, const char* swept, Index position) {
    workload.series = series;
    workload.swept = swept;
    workload.position = static_cast<double>(position);
    return workload;
}

} // namespace

std::vector<Workload> named_workloads(bool quick) {
    const Sizes sized{quick};
    return {
        magnification("zoom-linear", "1", head),
        magnification("zoom-cubic", "3", head),
        tilt(sized("rotate-linear"), "1", sized(volume)),
        tilt(sized("rotate-cubic"), "3", sized(volume)),
        tophat("tophat-box", "box", "10", photo, float32),
        tophat("tophat-disk", "ball", "10", photo, float32),
        tophat(sized("tophat-box-50"), "box", "50", sized(slide), uint16),
        tophat(sized("tophat-disk-50"), "ball", "50", sized(slide), uint16),
        tophat(sized("tophat-box-3d"), "box", "10", sized(stack), uint16),
        tophat(sized("tophat-ball-3d"), "ball", "5", sized(stack), uint16),
    };
}

std::vector<Workload> extra_workloads(bool quick) {
    const Sizes sized{quick};
    constexpr Shape odd{.y = 1499, .x = 2003};
    constexpr Shape frame{.y = 512, .x = 512};
    constexpr Shape movie{.t = 1000, .y = 64, .x = 64};
    ImageInfo scan = image(sized(volume), uint16);
    scan.spacing = {.z = 0.3, .y = 0.1, .x = 0.1, .unit = Unit::um};
    std::vector<Workload> workloads{
        tophat("tophat-box-odd", "box", "10", odd, float32),
        tophat("tophat-disk-odd", "ball", "10", odd, float32),
        tophat(sized("tophat-box-uint8"), "box", "10", sized(slide), uint8),
        tophat(sized("tophat-disk-uint8"), "ball", "10", sized(slide), uint8),
        tophat(sized("tophat-box-anisotropic"), "box", "2,10,10", sized(stack), uint16),
        tophat(sized("tophat-ball-anisotropic"), "ball", "2,8,8", sized(stack), uint16),
        tophat("tophat-box-512", "box", "10", frame, float32),
        tophat("tophat-disk-512", "ball", "10", frame, float32),
        tophat("tophat-box-planes", "box", "5", movie, uint16),
        tophat("tophat-disk-planes", "ball", "5", movie, uint16),
        magnification("zoom-odd", "1", {.z = 119, .y = 161, .x = 157}),
        {"zoom-512", "zoom", {{"factor", "2"}}, image(frame, float32)},
        {"rotate-512", "rotate", {{"degrees", "30"}, {"crop", "true"}}, image(frame, float32)},
        {"rotate-planes", "rotate", {{"degrees", "30"}, {"crop", "true"}}, image(movie, uint16)},
        {sized("rotate-about-y"),
         "rotate",
         {{"degrees", "30"}, {"plane", "zx"}, {"crop", "true"}},
         image(sized(volume), float32)},
        {sized("deskew"), "deskew", {{"degrees", "30"}}, scan},
        {sized("shrink"), "zoom", {{"factor", "0.25"}}, image(sized(volume), float32)},
    };
    for (const Shape& shape : {slide, stack}) {
        for (Workload& workload : segmentation(sized(shape))) {
            workload.name = sized(workload.name + (shape.z > 1 ? "-3d" : ""));
            workloads.push_back(std::move(workload));
        }
    }
    return workloads;
}

std::vector<Workload> scaling_workloads(bool quick) {
    const Sizes sized{quick};
    std::vector<Workload> workloads;
    for (const auto& [name, footprint] : {std::pair{"box", "box"}, {"disk", "ball"}}) {
        for (const Index radius : {1, 2, 3, 5, 7, 10, 14, 20, 28, 35, 50, 70, 100}) {
            workloads.push_back(in_sweep(tophat(sized(text("radius-", name, '-', radius)),
                                                footprint, text(radius), sized(slide), uint16),
                                         text("tophat-", name), "radius", radius));
        }
        for (Index side = 128; side <= (quick ? 2048 : 8192); side *= 2) {
            workloads.push_back(in_sweep(tophat(text("size-", name, '-', side), footprint, "10",
                                                {.y = side, .x = side}, float32),
                                         text("tophat-", name), "pixels", side * side));
        }
    }
    for (Index side = 16; side <= (quick ? 128 : 256); side *= 2) {
        const Shape cube{.z = side, .y = side, .x = side};
        workloads.push_back(in_sweep(magnification(text("size-zoom-", side), "1", cube),
                                     "zoom-linear", "pixels", cube.pixels()));
    }
    return workloads;
}

ImageInfo standard_input(const ops::Entry& entry) {
    // What has a footprint gets the plane; what resamples or smooths gets the volume.
    const bool has_footprint =
        std::any_of(entry.parameters.begin(), entry.parameters.end(), [](const auto& parameter) {
            return parameter.kind == ops::Parameter::Kind::mask;
        });
    const std::vector<PixelType>& types = entry.inputs.front().sample.types;
    return {.shape = has_footprint ? photo : head,
            .type = types.empty() ? float32 : types.front(),
            .spacing = {.z = 0.2, .y = 0.1, .x = 0.1, .unit = Unit::um}};
}

} // namespace climg::bench
