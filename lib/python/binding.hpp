#pragma once

#include "ops/registry.hpp"

#include <climg/border.hpp>
#include <climg/context.hpp>

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

// The module climg._core. It knows only five-dimensional images: the package arranges arrays.

namespace climg::python {

namespace nb = nanobind;

/// Along t, c, z, y and x.
using Five = std::array<Index, 5>;

template <class Axes> Axes from_five(const Five& values) {
    return {values[0], values[1], values[2], values[3], values[4]};
}

template <class Axes> nb::typed<nb::tuple, int, nb::ellipsis> to_tuple(const Axes& axes) {
    return nb::make_tuple(axes.t, axes.c, axes.z, axes.y, axes.x);
}

/// These throw TypeError or InvalidArgument with `name` in the message.
Scalar to_scalar(nb::handle number, std::string_view name);
ops::Value to_value(const ops::Parameter& parameter, nb::handle value);

/// From None, numbers, or text with a unit.
Spacing to_spacing(nb::handle spacing);

/// The memory of a five-dimensional NumPy array, which cannot move or go while this lives.
class Pixels {
public:
    Pixels(nb::handle array, int type, bool writable, bool swapped = false,
           const Spacing& spacing = {});

    [[nodiscard]] ImageView view() const;

    /// Whether the bytes of each pixel are in the other order. Only run_in_pieces() allows that.
    [[nodiscard]] bool swapped() const { return swapped_; }

private:
    std::shared_ptr<Py_buffer> buffer_;
    PixelType type_;
    bool swapped_;
    Spacing spacing_;
};

/// An image of which only some blocks are at hand. Its other pixels read as 0.
struct Pieces {
    ImageInfo info;
    std::vector<std::pair<Position, Pixels>> blocks;
};

/// Reads the inputs a tile at a time, and so copies none of them whole.
void run_in_pieces(const Context& context, const Operation& operation,
                   const std::vector<Pieces>& inputs, const ImageView& output,
                   const RunOptions& options);

/// SciPy's spline_filter, on a float image. The library's own users have no need of it.
Operation spline_filter(int order, Border border);

void bind_operations(nb::module_& module);
void bind_contexts(nb::module_& module);

} // namespace climg::python
