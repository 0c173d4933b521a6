#pragma once

#include <climg/border.hpp>
#include <climg/matrix.hpp>
#include <climg/operation.hpp>
#include <climg/per_axis.hpp>

#include <optional>
#include <variant>
#include <vector>

// Every transform below has these four members:
//
//   order    of the spline: 0 is nearest-neighbour, 1 linear, 3 cubic, up to 5
//   border   what lies beyond the input's edge
//   fill     the value of the constant borders
//   type     of the result: the input's unless float32 or float64 is asked for

namespace climg {

/// A place in an image, in pixels. Pixel centres are at whole numbers.
struct Point {
    double z = 0;
    double y = 0;
    double x = 0;
};

/// What a transform does to an image, known without running it.
struct CLIMG_API Geometry {
    Matrix matrix = {}; ///< 3x4, from an output index (z, y, x, 1) to an input index.
    Shape shape = {};   ///< Of the output.
    Spacing spacing = {};

    [[nodiscard]] Point to_input(const Point& output) const;
    /// Throws InvalidArgument if the matrix is singular.
    [[nodiscard]] Point to_output(const Point& input) const;
};

/// SciPy's affine_transform.
struct CLIMG_API Affine {
    Matrix matrix = {};        ///< From an output index to an input index.
    PerAxis<Index> shape = {}; ///< Of the output. The input's if not given.
    bool forward = false;      ///< The matrix maps input to output instead, and is inverted.
    int order = 1;
    Border border = Border::constant;
    Scalar fill = 0;
    std::optional<PixelType> type = {};
    bool prefilter = true; ///< False takes the input as spline coefficients, as in SciPy.

    [[nodiscard]] Geometry geometry(const ImageInfo& input) const;
    operator Operation() const;
};

/// Resizes by a factor or to a shape, keeping the image's outer edges in place.
struct CLIMG_API Zoom {
    PerAxis<double> factor = {};
    PerAxis<Index> shape = {}; ///< Instead of a factor.
    bool antialias = true;     ///< Above order 0, average a shrinking axis by area.
    int order = 1;
    Border border = Border::nearest;
    Scalar fill = 0;
    std::optional<PixelType> type = {};

    [[nodiscard]] Geometry geometry(const ImageInfo& input) const;
    operator Operation() const;
};

/// The two axes that a rotation mixes.
enum class Plane { yx, zx, zy };

/// Turns about the centre, with SciPy's sign: anticlockwise as a y,x image is displayed.
/// The angle is physical where the voxel size is known.
struct CLIMG_API Rotate {
    double degrees = 0;
    Plane plane = Plane::yx;
    bool crop = false; ///< Keep the input's field of view instead of growing to hold all of it.
    int order = 1;
    Border border = Border::constant;
    Scalar fill = 0;
    std::optional<PixelType> type = {};

    [[nodiscard]] Geometry geometry(const ImageInfo& input) const;
    operator Operation() const;
};

/// Moves the content towards higher indices.
struct CLIMG_API Shift {
    PerAxis<Length> by = {};
    int order = 1;
    Border border = Border::constant;
    Scalar fill = 0;
    std::optional<PixelType> type = {};

    [[nodiscard]] Geometry geometry(const ImageInfo& input) const;
    operator Operation() const;
};

/// Zooms every axis to the finest spacing. The voxel size must be known.
struct CLIMG_API Isotropic {
    int order = 1;
    Border border = Border::nearest;
    Scalar fill = 0;
    std::optional<PixelType> type = {};

    [[nodiscard]] Geometry geometry(const ImageInfo& input) const;
    operator Operation() const;
};

/// Brings a stage-scanned light-sheet stack into the coverslip's frame. Row y of plane z lies at
/// height y sin(degrees), and at z step + y cos(degrees) along the scan, which is the output's y.
/// Between planes it interpolates linearly along their normal; `order` applies within a plane.
struct CLIMG_API Deskew {
    double degrees = 30;             ///< Between the sheet and the scan direction.
    std::optional<Length> step = {}; ///< Of the stage between planes. The z spacing if not given.
    int order = 1;
    Border border = Border::constant;
    Scalar fill = 0;
    std::optional<PixelType> type = {};

    [[nodiscard]] Geometry geometry(const ImageInfo& input) const;
    operator Operation() const;
};

/// Turns pixels into the coefficients of the spline through them, as SciPy's `spline_filter` does.
/// Transforms do this themselves. To resample one image many times, do it once, and then use Affine
/// without its prefilter. The result is float32, or float64 for that type and for wider integers
/// than 16 bits.
struct CLIMG_API SplineFilter {
    int order = 3; ///< From 2 to 5.
    Border border = Border::mirror;

    operator Operation() const;
};

using Transform = std::variant<Affine, Zoom, Rotate, Shift, Isotropic, Deskew>;

/// Transforms in a row, done as one resampling: quicker and sharper than a pipeline. Only the
/// geometry of the steps counts, so nothing is cropped between them and nothing is anti-aliased.
struct CLIMG_API Composition {
    std::vector<Transform> steps = {};
    int order = 1;
    Border border = Border::constant;
    Scalar fill = 0;
    std::optional<PixelType> type = {};

    [[nodiscard]] Geometry geometry(const ImageInfo& input) const;
    operator Operation() const;
};

/// `first`, then `second`: with the higher order, the first's border and fill, and the last type
/// that is asked for.
CLIMG_API Composition compose(const Transform& first, const Transform& second);
CLIMG_API Composition compose(const Composition& first, const Transform& second);
CLIMG_API Composition compose(const Transform& first, const Composition& second);
CLIMG_API Composition compose(const Composition& first, const Composition& second);

} // namespace climg
