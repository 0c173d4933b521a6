#pragma once

#include <climg/border.hpp>
#include <climg/matrix.hpp>
#include <climg/operation.hpp>
#include <climg/per_axis.hpp>

#include <optional>
#include <variant>
#include <vector>

// Transforms move pixels to new places, and interpolate between them. Each has these four members:
//
//   order    How to interpolate: 0 takes the nearest pixel, 1 is linear, 3 is cubic, and 5 is the
//            most. Use 0 for labels, so that no new numbers appear.
//   border   What is taken to lie beyond the input's edge.
//   fill     The value there, if the border is a constant one.
//   type     The result's pixel type. It is the input's, unless you ask for float32 or float64.
//
// geometry() tells a transform's matrix, and its result's shape and voxel size, without running it.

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

/// Resamples an image through any matrix, as SciPy's `affine_transform` does. Use it to apply a
/// registration that was found elsewhere. The matrix takes the index of each output pixel to the
/// place in the input that it is read from, so a factor of 0.5 magnifies by 2:
///
///     Affine{.matrix = {{0.5, 0}, {0, 0.5}}, .shape = {1024, 1024}}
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

/// Makes an image larger or smaller, by a factor or to a given shape. The outer edges stay in
/// place, and the voxel size changes to match. An axis that shrinks is averaged, so fine detail
/// does not turn into false patterns.
///
///     Zoom{.factor = {1, 0.5, 0.5}}   // Halves y and x, and keeps every slice.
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

/// Turns an image about its centre. As in SciPy, a positive angle is anticlockwise when a y,x image
/// is displayed. Where the voxel size is known, the angle is the true one in the sample, even if
/// the voxels are not cubes. The result grows to hold the corners, unless you set `crop`.
///
///     Rotate{.degrees = 30, .crop = true}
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

/// Moves the content of an image towards higher indices, and keeps its shape. Use it to correct a
/// known drift, or an offset between channels. A move by whole pixels is exact, and any other is
/// interpolated.
///
///     Shift{.by = {2.5, -1}}   // Down by 2.5 pixels, and left by 1.
struct CLIMG_API Shift {
    PerAxis<Length> by = {};
    int order = 1;
    Border border = Border::constant;
    Scalar fill = 0;
    std::optional<PixelType> type = {};

    [[nodiscard]] Geometry geometry(const ImageInfo& input) const;
    operator Operation() const;
};

/// Makes the voxels cubes, by zooming every axis to the finest voxel size. A stack's slices usually
/// lie further apart than its pixels, so use this before viewing it in 3D, or before a tool that
/// ignores the voxel size. The voxel size must be known.
///
///     gpu.run(Isotropic{}, read_tiff("stack.tif"))
struct CLIMG_API Isotropic {
    int order = 1;
    Border border = Border::nearest;
    Scalar fill = 0;
    std::optional<PixelType> type = {};

    [[nodiscard]] Geometry geometry(const ImageInfo& input) const;
    operator Operation() const;
};

/// Straightens a light-sheet stack whose stage moved at an angle to the sheet, so that the result's
/// slices lie parallel to the coverslip. The voxel size must be known.
///
///     Deskew{.degrees = 31.8, .step = Length{0.4, Unit::um}}
///
/// Row y of plane z lies at the height y sin(degrees), and at z step + y cos(degrees) along the
/// scan, which is the result's y. Between planes it interpolates linearly along their normal, so
/// `order` applies only within a plane.
///
/// With `shear_only`, each plane is just shifted by z step cos(degrees). The slices then stay
/// parallel to the sheet, as deconvolution wants them, and lie step sin(degrees) apart.
struct CLIMG_API Deskew {
    double degrees = 30;             ///< Between the sheet and the scan direction.
    std::optional<Length> step = {}; ///< Of the stage between planes. The z spacing if not given.
    int order = 1;
    Border border = Border::constant;
    Scalar fill = 0;
    std::optional<PixelType> type = {};
    Axis along = Axis::y; ///< The axis of a plane along which the sample moves: y or x.
    bool shear_only = false;

    [[nodiscard]] Geometry geometry(const ImageInfo& input) const;
    operator Operation() const;
};

/// Reads each output pixel from a place that a second image gives, as SciPy's `map_coordinates`
/// does. Use it to apply a deformation that was found elsewhere, to undo a lens's distortion, or to
/// sample along a curve.
///
///     gpu.run(Warp{.order = 3}, {image, coordinates})
///
/// The coordinates have a channel for each of z, y and x, or of y and x, or only for x. They may
/// have any pixel type, and the result has their size. Along t, and along an axis that they have no
/// channel for, their length is the image's, unless one of the two is 1 and so serves all. Two
/// channels of one plane therefore warp every slice alike. A coordinate of NaN gives `fill`.
///
/// If a volume does not fit in memory, each tile loads only the part that its coordinates span. A
/// map that scatters neighbours all over such a volume ends in OutOfMemory.
struct CLIMG_API Warp {
    int order = 1;
    Border border = Border::constant;
    Scalar fill = 0;
    std::optional<PixelType> type = {};
    bool prefilter = true; ///< False takes the input as spline coefficients, as in SciPy.

    operator Operation() const;
};

/// Turns pixels into the coefficients of the spline through them, as SciPy's `spline_filter` does.
/// Transforms above order 1 do this themselves. To resample one image many times, save that work by
/// doing it once:
///
///     const DeviceImage spline = gpu.run(SplineFilter{}, resident);
///     gpu.run(Affine{.matrix = matrix, .order = 3, .prefilter = false}, spline);
///
/// The result is float32. It is float64 if the input is, or holds integers of more than 16 bits.
struct CLIMG_API SplineFilter {
    int order = 3; ///< From 2 to 5.
    Border border = Border::mirror;

    operator Operation() const;
};

using Transform = std::variant<Affine, Zoom, Rotate, Shift, Isotropic, Deskew>;

/// Does several transforms as one. The image is interpolated only once, so this is quicker and
/// sharper than a pipeline. Only the geometry of the steps counts: nothing is cropped between them,
/// and a shrinking axis is not averaged. Make one with compose():
///
///     gpu.run(compose(Rotate{.degrees = 30}, Zoom{.factor = 2}), image)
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
