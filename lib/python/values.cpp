#include "core/pixel.hpp"
#include "core/spacing.hpp"
#include "core/units.hpp"
#include "python/binding.hpp"

#include <algorithm>

// Python's values as the library's.

namespace climg::python {
namespace {

[[noreturn]] void wrong_kind(nb::handle value, std::string_view name, std::string_view expected) {
    const std::string shown = PySequence_Check(value.ptr()) == 0 && PyNumber_Check(value.ptr()) != 0
                                  ? quote(nb::repr(value).c_str())
                                  : text("of type ", nb::inst_name(value).c_str());
    throw nb::type_error(text(name, " is ", shown, "; expected ", expected).c_str());
}

bool is_text(nb::handle value) {
    return nb::isinstance<nb::str>(value);
}

/// Lists, tuples and arrays, except those of no dimensions.
bool is_sequence(nb::handle value) {
    if (is_text(value) || PySequence_Check(value.ptr()) == 0) {
        return false;
    }
    const bool sized = PySequence_Size(value.ptr()) >= 0;
    PyErr_Clear();
    return sized;
}

double to_double(nb::handle number, std::string_view name) {
    const double value = PyFloat_AsDouble(number.ptr());
    if (PyErr_Occurred() != nullptr) {
        PyErr_Clear();
        wrong_kind(number, name, "a number");
    }
    return value;
}

Index to_index(nb::handle number, std::string_view name) {
    const Scalar value = to_scalar(number, name);
    if (!holds(PixelType::int64, value)) {
        throw InvalidArgument(text(name, " is ", value, "; expected a whole number"));
    }
    return saturate<Index>(value);
}

std::string to_name(nb::handle word, std::string_view name) {
    if (!is_text(word)) {
        wrong_kind(word, name, "names");
    }
    return nb::cast<std::string>(word);
}

Length to_length(nb::handle length, std::string_view name) {
    if (!is_text(length)) {
        return to_double(length, name);
    }
    const auto lengths = ops::parse_lengths(nb::cast<std::string_view>(length), name);
    if (lengths.size() != 1) {
        wrong_kind(length, name, "one length for each axis");
    }
    return lengths.front();
}

template <class T>
std::vector<T> to_list(nb::handle value, std::string_view name,
                       T (*convert)(nb::handle, std::string_view)) {
    if (!is_sequence(value)) {
        return {convert(value, name)};
    }
    std::vector<T> list;
    for (const nb::handle item : value) {
        list.push_back(convert(item, name));
    }
    return list;
}

std::vector<double> to_row(nb::handle row, std::string_view name) {
    if (!is_sequence(row)) {
        throw InvalidArgument(text(name, " has a lone number for a row; expected rows of numbers"));
    }
    return to_list(row, name, to_double);
}

/// The pixels of a mask or of weights, as NumPy's type `dtype`.
Image to_small_image(nb::handle value, std::string_view name, const char* dtype) {
    const nb::object array = nb::module_::import_("numpy").attr("asarray")(value, dtype);
    const auto rank = nb::cast<std::size_t>(array.attr("ndim"));
    if (rank < 1 || rank > 3) {
        throw InvalidArgument(text(name, " has ", rank, " axes; expected 1, 2 or 3"));
    }
    if (nb::cast<std::size_t>(array.attr("size")) == 0) {
        throw InvalidArgument(text(name, " is empty; expected at least one number"));
    }
    return Image(Pixels(array, Places("\2\3\4"), false).view());
}

Selection to_selection(nb::handle value, std::string_view name) {
    const auto index = [name](nb::handle number, std::string_view expected) {
        // As in Python, an index beyond the range of the type is only a very large one.
        const Py_ssize_t whole = PyNumber_AsSsize_t(number.ptr(), nullptr);
        if (PyErr_Occurred() != nullptr || nb::isinstance<nb::bool_>(number)) {
            PyErr_Clear();
            wrong_kind(number, name, expected);
        }
        return Index{whole};
    };
    if (!nb::isinstance<nb::slice>(value)) {
        return index(value, "an integer, a slice or text");
    }
    const auto part = [&](const char* which) {
        const nb::object number = value.attr(which);
        return number.is_none() ? std::nullopt
                                : std::optional(index(number, "a slice of integers"));
    };
    return Slice{part("start"), part("stop"), part("step").value_or(1)};
}

} // namespace

Scalar to_scalar(nb::handle number, std::string_view name) {
    if (PyIndex_Check(number.ptr()) != 0) {
        const nb::object whole = nb::steal(PyNumber_Index(number.ptr()));
        PyErr_Clear();
        if (std::int64_t value = 0; whole && nb::try_cast(whole, value)) {
            return value;
        }
        if (std::uint64_t value = 0; whole && nb::try_cast(whole, value)) {
            return value;
        }
    }
    return to_double(number, name);
}

ops::Value to_value(const ops::Parameter& parameter, nb::handle value) {
    using Kind = ops::Parameter::Kind;
    const std::string& name = parameter.name;
    if (is_text(value)) {
        return ops::parse_value(parameter, nb::cast<std::string_view>(value));
    }
    switch (parameter.kind) {
    case Kind::flag: return to_double(value, name) != 0;
    case Kind::integer: return ops::Value(std::in_place_type<Index>, to_index(value, name));
    case Kind::number: return to_scalar(value, name);
    case Kind::integers: return PerAxis(to_list(value, name, to_index));
    case Kind::numbers: return PerAxis(to_list(value, name, to_double));
    case Kind::lengths: return PerAxis(to_list(value, name, to_length));
    case Kind::matrix: return Matrix(to_list(value, name, to_row));
    case Kind::list: return to_list(value, name, to_double);
    case Kind::mask: return mask(to_small_image(value, name, "bool"));
    case Kind::weights: return Weights(to_small_image(value, name, "float64"));
    case Kind::selection: return to_selection(value, name);
    case Kind::names: return to_list(value, name, to_name);
    case Kind::table: return to_table(nb::cast<nb::dict>(value));
    default:
        wrong_kind(value, name, parameter.choices.empty() ? "text" : join(parameter.choices, ", "));
    }
}

Spacing to_spacing(nb::handle spacing) {
    using Known = std::optional<Length>;
    std::vector<Known> lengths;
    if (is_text(spacing)) {
        const auto parsed = ops::parse_lengths(nb::cast<std::string_view>(spacing), "spacing");
        lengths.assign(parsed.begin(), parsed.end());
    } else {
        lengths = to_list<Known>(spacing, "spacing", [](nb::handle length, std::string_view name) {
            return length.is_none() ? Known() : to_length(length, name);
        });
    }
    if (lengths.empty()) {
        throw InvalidArgument("spacing is empty; expected one value, y,x or z,y,x");
    }
    if (lengths.size() == 1) {
        lengths = std::vector(3, lengths.front()); // The array's shape is not known here.
    }
    Spacing result = override_spacing({}, lengths);
    if (nb::hasattr(spacing, "_unit") && nb::isinstance<nb::tuple>(spacing)) {
        result.unit = parse_unit(nb::cast<std::string>(spacing.attr("_unit"))).value();
    }
    return result;
}

} // namespace climg::python
