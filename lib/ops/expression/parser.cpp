#include "core/pixel.hpp"
#include "ops/expression/term.hpp"

#include <algorithm>
#include <span>

// Recursive descent, with Python's syntax and precedence:
//
//     either      both ("or" both)*
//     both        negation ("and" negation)*
//     negation    "not" negation | comparison
//     comparison  sum [("<" | "<=" | ">" | ">=" | "==" | "!=") sum]
//     sum         product (("+" | "-") product)*
//     product     signed (("*" | "/") signed)*
//     signed      ("+" | "-") signed | atom ["**" signed]
//     atom        number | name | name "(" either ("," either)* ")" | "(" either ")"

namespace climg {
namespace {

using Operands = std::span<const Expression>;

struct Function {
    std::string_view name;
    std::size_t operands;
    Expression (*apply)(Operands);
};

constexpr std::array functions{
    Function{"abs", 1, [](Operands x) { return abs(x[0]); }},
    Function{"clip", 3, [](Operands x) { return clip(x[0], x[1], x[2]); }},
    Function{"exp", 1, [](Operands x) { return exp(x[0]); }},
    Function{"log", 1, [](Operands x) { return log(x[0]); }},
    Function{"max", 2, [](Operands x) { return max(x[0], x[1]); }},
    Function{"min", 2, [](Operands x) { return min(x[0], x[1]); }},
    Function{"pow", 2, [](Operands x) { return pow(x[0], x[1]); }},
    Function{"sqrt", 1, [](Operands x) { return sqrt(x[0]); }},
    Function{"where", 3, [](Operands x) { return where(x[0], x[1], x[2]); }},
};

constexpr std::array comparisons{
    Function{"<", 2, [](Operands x) { return x[0] < x[1]; }},
    Function{"<=", 2, [](Operands x) { return x[0] <= x[1]; }},
    Function{">", 2, [](Operands x) { return x[0] > x[1]; }},
    Function{">=", 2, [](Operands x) { return x[0] >= x[1]; }},
    Function{"==", 2, [](Operands x) { return x[0] == x[1]; }},
    Function{"!=", 2, [](Operands x) { return x[0] != x[1]; }},
};

constexpr std::array products{
    Function{"*", 2, [](Operands x) { return x[0] * x[1]; }},
    Function{"/", 2, [](Operands x) { return x[0] / x[1]; }},
    Function{"//", 2, [](Operands x) { return floor_divide(x[0], x[1]); }},
    Function{"%", 2, [](Operands x) { return mod(x[0], x[1]); }},
};

const Function* find(std::span<const Function> table, std::string_view name) {
    const auto found = std::find_if(table.begin(), table.end(),
                                    [&](const Function& entry) { return entry.name == name; });
    return found == table.end() ? nullptr : &*found;
}

std::optional<PixelType> find_type(std::string_view name) {
    for (const PixelType type : all_pixel_types) {
        if (to_string(type) == name) {
            return type;
        }
    }
    return std::nullopt;
}

bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

bool is_word(char character) {
    return is_digit(character) || character == '_' || (character >= 'a' && character <= 'z') ||
           (character >= 'A' && character <= 'Z');
}

bool is_name(std::string_view word) {
    return !word.empty() && !is_digit(word.front()) &&
           std::all_of(word.begin(), word.end(), is_word) && word != "and" && word != "or" &&
           word != "not";
}

/// The length of the token that `rest` starts with.
std::size_t token_length(std::string_view rest) {
    const auto span_while = [&](auto belongs) {
        std::size_t length = 1;
        while (length < rest.size() && belongs(rest[length], rest[length - 1])) {
            ++length;
        }
        return length;
    };
    if (is_digit(rest.front()) || rest.front() == '.') {
        return span_while([](char next, char last) {
            return is_word(next) || next == '.' ||
                   ((next == '+' || next == '-') && (last == 'e' || last == 'E'));
        });
    }
    if (is_word(rest.front())) {
        return span_while([](char next, char) { return is_word(next); });
    }
    if (rest.starts_with("**") || rest.starts_with("//") ||
        find(comparisons, rest.substr(0, 2)) != nullptr) {
        return std::min<std::size_t>(2, rest.size());
    }
    // All of a UTF-8 character, so that a message can show it.
    return span_while(
        [](char next, char) { return (static_cast<unsigned char>(next) & 0xc0U) == 0x80U; });
}

class Parser {
public:
    Parser(std::string_view words, const Variables& variables)
        : words_(words), variables_(variables) {
        advance();
    }

    Expression parse() {
        Expression result = either();
        if (!token_.empty()) {
            expected(token_ == "^" ? "an operator (a power is written **)" : "an operator");
        }
        return result;
    }

private:
    Expression either() {
        Expression result = both();
        while (accept("or")) {
            result = result || both();
        }
        return result;
    }

    Expression both() {
        Expression result = negation();
        while (accept("and")) {
            result = result && negation();
        }
        return result;
    }

    Expression negation() { return accept("not") ? !nested(&Parser::negation) : comparison(); }

    Expression comparison() {
        Expression left = sum();
        const Function* compare = find(comparisons, token_);
        if (compare == nullptr) {
            return left;
        }
        advance();
        const std::array operands{left, sum()};
        if (find(comparisons, token_) != nullptr) {
            fail(start_, "comparisons do not chain; join them with 'and'");
        }
        return compare->apply(operands);
    }

    Expression sum() {
        Expression result = product();
        while (token_ == "+" || token_ == "-") {
            result = advance() == "+" ? result + product() : result - product();
        }
        return result;
    }

    Expression product() {
        Expression result = with_sign();
        while (const Function* combine = find(products, token_)) {
            advance();
            const std::array operands{result, with_sign()};
            result = combine->apply(operands);
        }
        return result;
    }

    Expression with_sign() {
        if (token_ == "+" || token_ == "-") {
            return advance() == "+" ? nested(&Parser::with_sign) : -nested(&Parser::with_sign);
        }
        const Expression base = atom();
        return accept("**") ? pow(base, nested(&Parser::with_sign)) : base;
    }

    Expression atom() {
        const std::size_t start = start_;
        if (accept("(")) {
            Expression inner = nested(&Parser::either);
            if (!accept(")")) {
                expected(text("')' to close the '(' of column ", start + 1));
            }
            return inner;
        }
        if (!is_name(token_)) {
            const auto number = token_.empty() ? std::nullopt : parse_scalar(token_);
            if (!number) {
                expected("a number, a name or '('");
            }
            advance();
            return *number;
        }
        const std::string_view name = advance();
        return accept("(") ? call(name, start) : variable(name, start);
    }

    [[nodiscard]] Expression variable(std::string_view name, std::size_t start) const {
        if (const auto found = variables_.find(name); found != variables_.end()) {
            return found->second;
        }
        if (name == "inf" || name == "nan") {
            return parse_scalar(name).value_or(0);
        }
        std::vector<std::string> known;
        for (const auto& variable : variables_) {
            known.push_back(variable.first);
        }
        fail(start, text("unknown name ", quote(name), "; expected ",
                         known.empty() ? "a number" : join(known, ", ")));
    }

    Expression call(std::string_view name, std::size_t start) {
        const Function* function = find(functions, name);
        const auto type = find_type(name);
        if (function == nullptr && !type) {
            std::string known;
            for (const Function& other : functions) {
                known += text(other.name, ", ");
            }
            fail(start, text("unknown function ", quote(name), "; expected ", known,
                             "or a type such as uint16"));
        }
        std::vector operands{nested(&Parser::either)};
        while (accept(",")) {
            operands.push_back(nested(&Parser::either));
        }
        if (!accept(")")) {
            expected("',' or ')'");
        }
        const std::size_t wanted = function != nullptr ? function->operands : 1;
        if (operands.size() != wanted) {
            fail(start, text(name, " takes ", wanted, wanted == 1 ? " argument" : " arguments",
                             ", not ", operands.size()));
        }
        return type ? cast(operands.front(), *type) : function->apply(operands);
    }

    /// Every recursion goes through here, which bounds the stack.
    Expression nested(Expression (Parser::*rule)()) {
        if (++nesting_ > Expression::max_nesting) {
            fail(start_, text("nested more than ", Expression::max_nesting, " deep"));
        }
        Expression result = (this->*rule)();
        --nesting_;
        return result;
    }

    /// Moves to the next token, which is empty at the end, and returns the one before it.
    std::string_view advance() {
        const std::string_view last = token_;
        start_ = std::min(words_.find_first_not_of(" \t\r\n", start_ + last.size()), words_.size());
        const std::string_view rest = words_.substr(start_);
        token_ = rest.substr(0, rest.empty() ? 0 : token_length(rest));
        return last;
    }

    bool accept(std::string_view token) { return token_ == token && !advance().empty(); }

    [[noreturn]] void expected(std::string_view what) const {
        fail(start_, text("got ", token_.empty() ? "the end" : quote(token_), "; expected ", what));
    }

    [[noreturn]] void fail(std::size_t offset, std::string_view fault) const {
        throw InvalidArgument(text("column ", offset + 1, " of ", quote(words_), ": ", fault));
    }

    std::string_view words_;
    const Variables& variables_;
    std::string_view token_;
    std::size_t start_ = 0;
    std::size_t nesting_ = 0;
};

} // namespace

Expression parse_expression(std::string_view words, const Variables& variables) {
    if (words.size() > Expression::max_text) {
        throw InvalidArgument(text("the expression is ", words.size(),
                                   " bytes long; expected at most ", Expression::max_text));
    }
    std::size_t arity = 0;
    for (const auto& [name, value] : variables) {
        if (!is_name(name)) {
            throw InvalidArgument(text(quote(name), " cannot be a name; expected letters, digits "
                                                    "and _, not a digit first, nor and, or, not"));
        }
        arity = std::max(arity, value.arity());
    }
    ops::Term root = ops::Term::of(Parser(words, variables).parse());
    root.arity = arity;
    return root.expression();
}

} // namespace climg
