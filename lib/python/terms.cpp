#include "core/text.hpp"
#include "ops/expression/term.hpp"
#include "python/binding.hpp"

#include <climg/error.hpp>

#include <unordered_map>

// Reads what a fused function has traced. A term is a number, or a tuple:
//
//     ("input", index)
//     ("cast", term, type)
//     ("text", words, {name: term})
//     (operator, term...)

namespace climg::python {
namespace {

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
            {"divide", Opcode::divide},     {"floor_divide", Opcode::floor_divide},
            {"remainder", Opcode::modulo},  {"power", Opcode::pow},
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

} // namespace

Expression to_expression(nb::handle term) {
    return TermReader().read(term);
}

} // namespace climg::python
