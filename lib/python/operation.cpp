#include "engine/recipe.hpp"
#include "engine/regions.hpp"
#include "ops/entries.hpp"
#include "ops/expression/term.hpp"
#include "python/binding.hpp"

#include <climg/error.hpp>

#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/set.h>
#include <nanobind/stl/vector.h>

#include <set>
#include <unordered_map>

// Operations from their descriptions in Python, which are plain values and so can be pickled.

namespace climg::python {
namespace {

using namespace nb::literals;

/// Reads a traced expression. A term is a number, or a tuple: ("input", index),
/// ("cast", term, type), ("text", words, {name: term}), or an operator and its operands.
class TermReader {
public:
    Expression read(nb::handle term, std::size_t depth = 0) {
        if (!nb::isinstance<nb::tuple>(term)) {
            return to_scalar(term, "a number of the expression");
        }
        if (depth > Expression::max_terms) {
            throw InvalidArgument(text("the expression has more than ", Expression::max_terms,
                                       " images, numbers and operators"));
        }
        if (const auto found = known_.find(term.ptr()); found != known_.end()) {
            return found->second;
        }
        return known_.emplace(term.ptr(), build(nb::borrow<nb::tuple>(term), depth + 1))
            .first->second;
    }

private:
    Expression build(const nb::tuple& term, std::size_t depth) {
        static const std::unordered_map<std::string_view, Opcode> operators{
            {"negative", Opcode::negate},   {"absolute", Opcode::absolute},
            {"sqrt", Opcode::sqrt},         {"exp", Opcode::exp},
            {"log", Opcode::log},           {"add", Opcode::add},
            {"subtract", Opcode::subtract}, {"multiply", Opcode::multiply},
            {"divide", Opcode::divide},     {"power", Opcode::pow},
            {"minimum", Opcode::minimum},   {"maximum", Opcode::maximum},
            {"less", Opcode::less},         {"less_equal", Opcode::less_equal},
            {"equal", Opcode::equal},       {"not_equal", Opcode::not_equal},
            {"where", Opcode::where}};
        const auto operand = [&](std::size_t place) { return read(term[place], depth); };
        const auto name = nb::cast<std::string_view>(term[0]);
        if (name == "input") {
            return input(nb::cast<std::size_t>(term[1]));
        }
        if (name == "cast") {
            return cast(operand(1), static_cast<PixelType>(nb::cast<int>(term[2])));
        }
        if (name == "text") {
            Variables variables;
            for (const auto item : nb::cast<nb::dict>(term[2])) {
                variables.emplace(nb::cast<std::string>(item.first), read(item.second, depth));
            }
            return parse_expression(nb::cast<std::string_view>(term[1]), variables);
        }
        const Opcode code = operators.at(name);
        switch (operand_count(code)) {
        case 1: return ops::Term::apply(code, {operand(1)});
        case 2: return ops::Term::apply(code, {operand(1), operand(2)});
        default: return ops::Term::apply(code, {operand(1), operand(2), operand(3)});
        }
    }

    std::unordered_map<PyObject*, Expression> known_;
};

/// The images that a term reads.
std::set<std::size_t> inputs_of(nb::handle traced) {
    const Expression expression = TermReader().read(traced);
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

/// A step is an entry of the registry and its arguments, "fused" and a term, or "spline_filter"
/// and (order, border).
Operation to_step(nb::handle step) {
    const auto name = nb::cast<std::string_view>(step[0]);
    if (name == "fused") {
        return TermReader().read(step[1]);
    }
    if (name == "spline_filter") {
        const ops::Arguments border{{"border", nb::cast<std::string>(step[1][1])}};
        return spline_filter(nb::cast<int>(step[1][0]), ops::border_from(border));
    }
    const ops::Entry& entry = ops::find_entry(name);
    ops::Arguments arguments;
    for (const auto item : nb::cast<nb::dict>(step[1])) {
        if (!item.second.is_none()) {
            const ops::Parameter& parameter =
                entry.parameter(nb::cast<std::string_view>(item.first));
            arguments.emplace(parameter.name, to_value(parameter, item.second));
        }
    }
    return entry.make(std::move(arguments));
}

void bind_registry(nb::module_& module) {
    using Kind = ops::Parameter::Kind;
    nb::enum_<Kind>(module, "Kind")
        .value("FLAG", Kind::flag)
        .value("INTEGER", Kind::integer)
        .value("NUMBER", Kind::number)
        .value("CHOICE", Kind::choice)
        .value("INTEGERS", Kind::integers)
        .value("NUMBERS", Kind::numbers)
        .value("LENGTHS", Kind::lengths)
        .value("MATRIX", Kind::matrix)
        .value("MASK", Kind::mask)
        .value("LIST", Kind::list)
        .value("SELECTION", Kind::selection)
        .value("TEXT", Kind::text);
    nb::class_<ops::Parameter>(module, "Parameter")
        .def_ro("name", &ops::Parameter::name)
        .def_ro("kind", &ops::Parameter::kind)
        .def_ro("help", &ops::Parameter::help)
        .def_ro("fallback", &ops::Parameter::fallback)
        .def_ro("choices", &ops::Parameter::choices)
        .def_ro("required", &ops::Parameter::required);
    nb::class_<ops::Entry>(module, "Entry")
        .def_ro("name", &ops::Entry::name)
        .def_ro("summary", &ops::Entry::summary)
        .def_ro("parameters", &ops::Entry::parameters)
        .def_ro("examples", &ops::Entry::examples);
    module.def("registry", &ops::registry, nb::rv_policy::copy);
}

} // namespace

Operation to_operation(const Steps& steps) {
    Operation pipeline = to_step(steps[0]);
    for (std::size_t i = 1; i < steps.size(); ++i) {
        pipeline = pipeline | to_step(steps[i]);
    }
    return pipeline;
}

void bind_operations(nb::module_& module) {
    bind_registry(module);
    module.attr("max_inputs") = Expression::max_inputs;
    module.def("inputs_of", inputs_of);
    module.def("pixel_types", [] {
        std::vector<std::string> names;
        for (const PixelType type : all_pixel_types) {
            names.push_back(to_string(type));
        }
        return names;
    });

    nb::class_<ImageInfo>(module, "Info")
        .def(
            "__init__",
            [](ImageInfo* self, const Five& shape, int type, nb::handle spacing) {
                new (self) ImageInfo{.shape = from_five<Shape>(shape),
                                     .type = static_cast<PixelType>(type),
                                     .spacing = to_spacing(spacing)};
            },
            "shape"_a, "type"_a, "spacing"_a.none())
        .def_prop_ro("shape", [](const ImageInfo& info) { return to_tuple(info.shape); })
        .def_prop_ro("type", [](const ImageInfo& info) { return static_cast<int>(info.type); })
        .def_prop_ro("spacing",
                     [](const ImageInfo& info) {
                         return std::array{info.spacing.z, info.spacing.y, info.spacing.x};
                     })
        .def_prop_ro("unit", [](const ImageInfo& info) { return to_string(info.spacing.unit); });

    nb::class_<Operation>(module, "Operation")
        .def("__init__",
             [](Operation* self, const Steps& steps) { new (self) Operation(to_operation(steps)); })
        .def_prop_ro("arity", &Operation::arity)
        .def("needs",
             [](const Operation& self, const ImageInfo& input, const Five& origin,
                const Five& shape) {
                 const Region window = engine::input_window(
                     self, input, {from_five<Position>(origin), from_five<Shape>(shape)});
                 return std::pair(to_tuple(window.origin), to_tuple(window.shape));
             })
        .def("output", [](const Operation& self, const std::vector<ImageInfo>& inputs) {
            return self.output(inputs);
        });
}

} // namespace climg::python
