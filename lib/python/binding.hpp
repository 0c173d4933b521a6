#pragma once

#include "ops/registry.hpp"

#include <climg/context.hpp>
#include <climg/expression.hpp>

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

// The module climg._core. It does what every call needs, since that is where the time goes, and
// leaves the rare cases to the package.

namespace climg::python {

namespace nb = nanobind;

/// Along t, c, z, y and x.
using Five = std::array<Index, 5>;

template <class Axes> Axes from_five(const Five& values) {
    return {values[0], values[1], values[2], values[3], values[4]};
}

template <class Axes> auto to_tuple(const Axes& axes) {
    using Integers = nb::typed<nb::tuple, int, nb::ellipsis>;
    return Integers(nb::make_tuple(axes.t, axes.c, axes.z, axes.y, axes.x));
}

/// A message, in which a path need not be UTF-8.
inline nb::str to_text(std::string_view words) {
    return nb::steal<nb::str>(PyUnicode_DecodeUTF8(words.data(), std::ssize(words), "replace"));
}

/// These throw TypeError or InvalidArgument with `name` in the message.
Scalar to_scalar(nb::handle number, std::string_view name);
ops::Value to_value(const ops::Parameter& parameter, nb::handle value);

/// From numbers, or text with a unit.
Spacing to_spacing(nb::handle spacing);

/// All but the shape and type of an image, from a Metadata of _metadata.py and a voxel size that
/// replaces its own. Either may be None.
ImageInfo to_metadata(nb::handle metadata, nb::handle spacing);

using Columns = nb::typed<nb::dict, nb::str, nb::any>;

/// A dict with a NumPy array for each column.
Columns to_columns(const Table& table);
/// The other way, for arrays of int64, uint64, float64 or str.
Table to_table(const nb::dict& columns);

/// The axis of the image that each axis of an array is, a byte for each. No two are the same.
using Places = nb::bytes;

inline Places all_places() {
    return Places("\0\1\2\3\4", 5);
}

/// From a Placement of _placement.py.
inline Places places_of(nb::handle placement) {
    static const nb::handle code = PyUnicode_InternFromString("code");
    return nb::borrow<Places>(placement.attr(code));
}

/// The memory of a NumPy array, which cannot move or go while this lives.
class Pixels {
public:
    /// An array with fewer axes than there are places lacks the first ones, as in broadcasting.
    Pixels(nb::handle array, const Places& places, bool writable, ImageInfo metadata = {});

    [[nodiscard]] const ImageView& view() const { return view_; }

    /// Whether the bytes of each pixel are in the other order. Only Pieces allow that.
    [[nodiscard]] bool swapped() const;

private:
    std::shared_ptr<Py_buffer> buffer_;
    ImageView view_;
};

/// The shape of an array with these places, or None if it would not hold all of the image.
nb::object shape_at(const Shape& shape, const Places& places);

/// A NumPy array that owns the image, with no copy. It has these places if they hold all of the
/// image, and otherwise all five axes.
nb::object to_array(Image image, const Places& places, bool boolean);

/// From what a fused function has traced: see terms.cpp.
Expression to_expression(nb::handle term);

/// A pipeline from its steps: see _job.py.
using Steps = nb::typed<nb::tuple, nb::any, nb::ellipsis>;
Operation to_operation(const Steps& steps);

/// An image of which only some blocks are at hand. Its other pixels read as 0.
struct Pieces {
    ImageInfo info;
    std::vector<std::pair<Position, Pixels>> blocks;
};

/// It swaps bytes as it reads. Destroying it needs the GIL.
std::unique_ptr<Source> to_source(Pieces pieces);

/// From a Context of this module.
Context context_of(nb::handle context);

void bind_arrays(nb::module_& module);
void bind_metadata(nb::module_& module);
void bind_registry(nb::module_& module);
void bind_operations(nb::module_& module);
void bind_contexts(nb::module_& module);
void bind_schedules(nb::module_& module);
void bind_tables(nb::module_& module);
void bind_tiff(nb::module_& module);

} // namespace climg::python
