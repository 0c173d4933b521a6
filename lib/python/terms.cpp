#include "ops/expression/term.hpp"
#include "python/binding.hpp"

#include <climg/branch.hpp>
#include <climg/error.hpp>

#include <unordered_map>

// Reads what a fused function has traced. A term is a number, or a tuple:
//
//     ("input", index)
//     ("cast", term, type)
//     ("text", words, {name: term})
//     (operator, term...)
//     ("operation", step, term...)    a whole operation on these images

namespace climg::python {
namespace {

std::string_view kind_of(nb::handle term) {
    return nb::isinstance<nb::tuple>(term) ? nb::cast<std::string_view>(term[0]) : "number";
}

void check_depth(std::size_t depth) {
    if (depth > Expression::max_terms) {
        throw InvalidArgument(text("the expression has more than ", Expression::max_terms,
                                   " images, numbers and operators"));
    }
}

/// Reads the part of a term that works pixel by pixel.
class TermReader {
public:
    /// Says which of the expression's images an input or an operation is.
    using Numbering = std::function<std::size_t(nb::handle term, std::size_t depth)>;

    explicit TermReader(Numbering number) : number_(std::move(number)) {}

    Expression read(nb::handle term, std::size_t depth = 0) {
        if (!nb::isinstance<nb::tuple>(term)) {
            return to_scalar(term, "a number of the expression");
        }
        check_depth(depth);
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
        if (name == "input" || name == "operation") {
            return input(number_(term, depth));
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

    Numbering number_;
    std::unordered_map<PyObject*, Expression> known_;
};

/// Reads a term as a pipeline that branches. What lies between its operations is fused.
class BranchReader {
public:
    Branch read(nb::handle term, std::size_t depth = 0) {
        check_depth(depth);
        if (const auto found = known_.find(term.ptr()); found != known_.end()) {
            return found->second;
        }
        return known_.emplace(term.ptr(), build(term, depth + 1)).first->second;
    }

private:
    Branch build(nb::handle term, std::size_t depth) {
        if (kind_of(term) == "input") {
            return Branch::input(nb::cast<std::size_t>(term[1]));
        }
        std::vector<Branch> images;
        if (kind_of(term) == "operation") {
            for (std::size_t i = 2; i < nb::len(term); ++i) {
                images.push_back(read(term[i], depth));
            }
            return combine(to_step(term[1]), images);
        }
        const Operation fused = TermReader([&](nb::handle image, std::size_t deeper) {
                                    images.push_back(read(image, deeper));
                                    return images.size() - 1;
                                }).read(term, depth);
        // Text need not use all of its variables.
        images.erase(images.begin() + static_cast<std::ptrdiff_t>(fused.arity()), images.end());
        return combine(fused, images);
    }

    std::unordered_map<PyObject*, Branch> known_;
};

} // namespace

Expression to_expression(nb::handle term) {
    return TermReader([](nb::handle image, std::size_t) { return nb::cast<std::size_t>(image[1]); })
        .read(term);
}

Operation to_branches(nb::handle term) {
    return BranchReader().read(term);
}

} // namespace climg::python
