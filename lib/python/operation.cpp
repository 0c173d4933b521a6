#include "core/text.hpp"
#include "engine/frames.hpp"
#include "ops/expression/term.hpp"
#include "python/binding.hpp"

#include <nanobind/stl/set.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <deque>
#include <set>

// Operations from their descriptions in Python, which are plain values and so can be pickled.

namespace climg::python {
namespace {

/// The images that a term reads.
std::set<std::size_t> inputs_of(nb::handle traced) {
    const Expression expression = to_expression(traced);
    std::set<std::size_t> images;
    std::set<const ops::Term*> seen;
    for (std::vector waiting{&ops::Term::of(expression)}; !waiting.empty();) {
        const ops::Term* term = waiting.back();
        waiting.pop_back();
        if (term->code == Opcode::input) {
            images.insert(term->image);
        }
        for (const auto& operand : term->operands) {
            if (operand && seen.insert(operand.get()).second) {
                waiting.push_back(operand.get());
            }
        }
    }
    return images;
}

/// The argument of an optional or repeated input is the number of its images.
ops::Value to_argument(const ops::Entry& entry, std::string_view name, nb::handle value) {
    return entry.input(name) != nullptr
               ? ops::Value(std::in_place_type<Index>, nb::cast<Index>(value))
               : to_value(entry.parameter(name), value);
}

ops::Arguments to_arguments(const ops::Entry& entry, const nb::dict& values) {
    ops::Arguments arguments;
    for (const auto item : values) {
        if (!item.second.is_none()) {
            const auto key = nb::cast<std::string_view>(item.first);
            arguments.emplace(key, to_argument(entry, key, item.second));
        }
    }
    return arguments;
}

/// An entry of the registry and its arguments, or "fused" and a term.
Operation to_step(nb::handle step) {
    const auto name = nb::cast<std::string_view>(step[0]);
    if (name == "fused") {
        return to_expression(step[1]);
    }
    const ops::Entry& entry = ops::find_entry(name);
    return entry.make(to_arguments(entry, nb::cast<nb::dict>(step[1])));
}

/// Whether an operation of the registry, with these arguments, makes no values by interpolation or
/// rounding.
bool is_exact(const ops::Entry& entry, const nb::dict& values) {
    return entry.accuracy(entry.complete(to_arguments(entry, values))) == ops::Accuracy::exact;
}

constexpr std::size_t longest_key = std::size_t{1} << 17;

/// As spell(), for a NumPy array such as a footprint or a matrix.
bool spell_array(PyObject* array, std::string& key) {
    Py_buffer view;
    if (PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) != 0) {
        PyErr_Clear();
        return false;
    }
    const std::unique_ptr<Py_buffer, void (*)(Py_buffer*)> release(&view, PyBuffer_Release);
    const std::string_view format = view.format;
    // Objects could change where their addresses do not.
    if (format.find('O') != format.npos || std::cmp_greater(view.len, longest_key)) {
        return false;
    }
    append_text(key, 'a', format);
    for (int axis = 0; axis < view.ndim; ++axis) {
        append_text(key, ' ', view.shape[axis]);
    }
    key.append(";").append(static_cast<const char*>(view.buf), static_cast<std::size_t>(view.len));
    return true;
}

/// Adds bytes to `key` that tell this value from every other. False if it is long, or holds
/// anything but Python's own plain values and NumPy's arrays.
bool spell(nb::handle value, std::string& key, int depth = 0) {
    constexpr int deepest = 64; // A list may hold itself.
    if (depth > deepest) {
        return false;
    }
    const auto add = [&key](char kind, auto number) {
        key += kind;
        key.append(reinterpret_cast<const char*>(&number), sizeof number);
        return key.size() < longest_key;
    };
    const auto spell_item = [&](nb::handle item) { return spell(item, key, depth + 1); };
    PyObject* object = value.ptr();
    if (value.is_none() || PyBool_Check(object)) {
        return add(value.is_none() ? 'n' : 'b', object == Py_True);
    }
    if (PyFloat_CheckExact(object)) {
        return add('f', nb::cast<double>(value));
    }
    if (std::int64_t whole = 0; PyLong_CheckExact(object)) {
        return nb::try_cast(value, whole) && add('i', whole);
    }
    if (std::string_view word; PyUnicode_CheckExact(object)) {
        return nb::try_cast(value, word) && add('s', word.size()) &&
               key.append(word).size() < longest_key;
    }
    if (PyTuple_CheckExact(object) || PyList_CheckExact(object)) {
        return add(PyList_CheckExact(object) ? 'l' : 't', nb::len(value)) &&
               std::all_of(value.begin(), value.end(), spell_item);
    }
    if (std::string_view(Py_TYPE(object)->tp_name) == "numpy.ndarray") {
        return spell_array(object, key);
    }
    if (!PyDict_CheckExact(object) || !add('d', nb::len(value))) {
        return false;
    }
    for (const auto [name, item] : nb::borrow<nb::dict>(value)) {
        if (!spell_item(name) || !spell_item(item)) {
            return false;
        }
    }
    return true;
}

Operation to_pipeline(const Steps& steps) {
    Operation pipeline = to_step(steps[0]);
    for (std::size_t i = 1; i < steps.size(); ++i) {
        pipeline = pipeline | to_step(steps[i]);
    }
    return pipeline;
}

} // namespace

Operation to_operation(const Steps& steps) {
    std::string key;
    if (!spell(steps, key)) {
        return to_pipeline(steps);
    }
    // A context keeps its plans for an operation that it has just run, but not for an equal one.
    // The GIL guards this list.
    static std::deque<std::pair<std::string, Operation>> recent;
    constexpr std::size_t most_operations = 8;
    for (const auto& [known, operation] : recent) {
        if (known == key) {
            return operation;
        }
    }
    recent.emplace_front(std::move(key), to_pipeline(steps));
    if (recent.size() > most_operations) {
        recent.pop_back();
    }
    return recent.front().second;
}

void bind_operations(nb::module_& module) {
    module.attr("max_inputs") = Expression::max_inputs;
    module.def("inputs_of", inputs_of);
    module.def("is_exact", is_exact);

    nb::class_<Operation>(module, "Operation")
        .def("__init__",
             [](Operation* self, const Steps& steps) { new (self) Operation(to_operation(steps)); })
        .def_prop_ro("arity", &Operation::arity)
        .def("mixes_frames",
             [](const Operation& self, const std::vector<ImageInfo>& inputs) {
                 return engine::mixes_frames(self, inputs);
             })
        .def("output", [](const Operation& self, const std::vector<ImageInfo>& inputs) {
            return self.output(inputs);
        });
}

} // namespace climg::python
