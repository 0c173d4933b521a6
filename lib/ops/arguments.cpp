#include "ops/arguments.hpp"

#include "core/pixel.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "ops/matrix_text.hpp"
#include "ops/table_text.hpp"

#include <climg/error.hpp>

#include <algorithm>

namespace climg::ops {
namespace {

using Kind = Parameter::Kind;

[[noreturn]] void refuse(std::string_view name, std::string_view words, std::string_view expected) {
    throw InvalidArgument(text(name, " is ", quote(words), "; expected ", expected));
}

std::optional<Index> parse_index(std::string_view word) {
    const auto number = parse_scalar(word);
    const auto* whole = number ? std::get_if<std::int64_t>(&number->value()) : nullptr;
    return whole != nullptr ? std::optional(*whole) : std::nullopt;
}

/// A number, and its unit if it has one.
std::optional<std::pair<double, std::optional<Unit>>> parse_length(std::string_view word) {
    if (const auto number = parse_double(word)) {
        return std::pair(*number, std::optional<Unit>());
    }
    const std::size_t digits = word.find_last_of("0123456789.") + 1;
    const auto number = parse_double(word.substr(0, digits));
    const auto unit = parse_unit(word.substr(digits));
    return number && unit ? std::optional(std::pair(*number, unit)) : std::nullopt;
}

template <class Parse>
auto parse_list(std::string_view name, std::string_view words, std::string_view expected,
                Parse parse) {
    std::vector<typename std::invoke_result_t<Parse, std::string_view>::value_type> values;
    for (const std::string_view word : split(words, ',')) {
        const auto value = parse(trim(word));
        if (!value || values.size() == 3) {
            refuse(name, words, text("one, two or three ", expected, ", with commas between"));
        }
        values.push_back(*value);
    }
    return values;
}

Footprint parse_mask(std::string_view name, std::string_view words) {
    std::vector<std::uint8_t> pixels;
    Shape shape{.z = 0, .y = 0, .x = 0};
    const auto agree = [&](Index& extent, std::size_t count) {
        if (count == 0 || (extent != 0 && std::cmp_not_equal(extent, count))) {
            refuse(name, words, "rows of one length, and planes of one height");
        }
        extent = static_cast<Index>(count);
    };
    for (const std::string_view plane : split(words, '/')) {
        ++shape.z;
        const auto rows = split(plane, ';');
        agree(shape.y, rows.size());
        for (const std::string_view row : rows) {
            const std::size_t before = pixels.size();
            for (const char digit : row) {
                if (digit == '0' || digit == '1') {
                    pixels.push_back(digit == '1' ? 1 : 0);
                } else if (digit != ',' && digit != ' ') {
                    refuse(name, words, "rows of 0 and 1, such as '0,1,0;1,1,1;0,1,0'");
                }
            }
            agree(shape.x, pixels.size() - before);
        }
    }
    return mask(ConstImageView(pixels.data(), shape));
}

std::vector<double> parse_numbers(std::string_view name, std::string_view words) {
    std::vector<double> numbers;
    for (const std::string_view word : split(words, ',')) {
        const auto number = parse_double(trim(word));
        if (!number) {
            refuse(name, words, "numbers, with commas between");
        }
        numbers.push_back(*number);
    }
    return numbers;
}

std::vector<std::string> parse_names(std::string_view words) {
    std::vector<std::string> names;
    for (const std::string_view name : split(words, ',')) {
        names.emplace_back(trim(name));
    }
    return names;
}

/// Whatever is neither an index nor a slice is a name, since a channel's may hold a colon.
Selection parse_selection(std::string_view word) {
    if (const auto index = parse_index(word)) {
        return *index;
    }
    std::vector<std::optional<Index>> parts;
    for (const std::string_view part : split(word, ':')) {
        if (!parts.emplace_back(parse_index(trim(part))) && !trim(part).empty()) {
            return std::string(word);
        }
    }
    if (parts.size() < 2 || parts.size() > 3) {
        return std::string(word);
    }
    parts.resize(3);
    return Slice{parts[0], parts[1], parts[2].value_or(1)};
}

std::string parse_choice(const Parameter& parameter, std::string_view word) {
    std::string choice = lowercase(word);
    if (const auto other = parameter.spellings.find(choice); other != parameter.spellings.end()) {
        choice = other->second;
    }
    if (const auto& all = parameter.choices;
        std::find(all.begin(), all.end(), choice) == all.end()) {
        refuse(parameter.name, word, join(all, ", "));
    }
    return choice;
}

/// The numbers in a value that a range applies to.
struct NumbersIn {
    using Numbers = std::vector<double>;

    Numbers operator()(const Index& number) const { return {static_cast<double>(number)}; }
    Numbers operator()(const double& number) const { return {number}; }
    Numbers operator()(const Scalar& number) const { return {saturate<double>(number)}; }
    Numbers operator()(const Length& length) const { return {length.value}; }
    Numbers operator()(const Numbers& list) const { return list; }
    template <class T> Numbers operator()(const PerAxis<T>& list) const {
        Numbers numbers;
        for (const T& one : list.values()) {
            numbers.push_back((*this)(one).front());
        }
        return numbers;
    }
    template <class Other> Numbers operator()(const Other& /*value*/) const { return {}; }
};

} // namespace

bool Range::contains(double number) const {
    return !has_limit() || ((excludes_least ? number > least : number >= least) && number <= most);
}

std::string to_string(const Range& range) {
    const bool has_most = std::isfinite(range.most);
    if (!std::isfinite(range.least)) {
        return has_most ? text(range.most, " or less") : "";
    }
    if (range.excludes_least) {
        return text("more than ", range.least, has_most ? text(", up to ", range.most) : "");
    }
    return text(range.least, has_most ? text(" to ", range.most) : " or more");
}

std::vector<Length> parse_lengths(std::string_view words, std::string_view name) {
    const auto parts = parse_list(name, words, "lengths such as 3 or 0.5um", parse_length);
    const bool last_alone = std::none_of(parts.begin(), parts.end() - 1,
                                         [](const auto& part) { return part.second.has_value(); });
    const Unit shared = last_alone ? parts.back().second.value_or(Unit::pixel) : Unit::pixel;
    std::vector<Length> lengths;
    lengths.reserve(parts.size());
    for (const auto& [number, unit] : parts) {
        lengths.emplace_back(number, unit.value_or(shared));
    }
    return lengths;
}

std::string explain(const Parameter& parameter) {
    std::string words = parameter.help;
    if (!parameter.choices.empty()) {
        words += text(" The choices are ", join(parameter.choices, ", "), '.');
    }
    if (parameter.range.has_limit()) {
        words += text(" It may be ", parameter.range, '.');
    }
    if (!parameter.fallback.empty() && parameter.kind != Parameter::Kind::flag) {
        words += text(" The default is ", parameter.fallback, '.');
    }
    return words;
}

Value parse_value(const Parameter& parameter, std::string_view words) {
    const std::string& name = parameter.name;
    const std::string_view word = trim(words);
    switch (parameter.kind) {
    case Kind::flag:
        if (word != "true" && word != "false") {
            refuse(name, words, "true or false");
        }
        return word == "true";
    case Kind::integer:
        if (const auto value = parse_index(word)) {
            return *value;
        }
        refuse(name, words, "a whole number");
    case Kind::number:
        if (const auto value = parse_scalar(word)) {
            return *value;
        }
        refuse(name, words, "a number");
    case Kind::choice: return parse_choice(parameter, word);
    case Kind::integers:
        return PerAxis<Index>(parse_list(name, words, "whole numbers", parse_index));
    case Kind::numbers: return PerAxis<double>(parse_list(name, words, "numbers", parse_double));
    case Kind::lengths: return PerAxis<Length>(parse_lengths(words, name));
    case Kind::matrix: return parse_matrix(words);
    case Kind::list: return parse_numbers(name, words);
    case Kind::selection: return parse_selection(word);
    case Kind::names: return parse_names(word);
    case Kind::table: return parse_table(words);
    case Kind::weights: return parse_weights(words);
    case Kind::text: return std::string(words);
    case Kind::mask: break;
    }
    return parse_mask(name, word);
}

void check_value(const Parameter& parameter, const Value& value) {
    const Kind kind = parameter.kind == Kind::text ? Kind::choice : parameter.kind;
    if (value.index() != static_cast<std::size_t>(kind)) {
        throw InvalidArgument(text(parameter.name, " has a value of the wrong kind"));
    }
    const auto& choices = parameter.choices;
    if (const auto* choice = std::get_if<std::string>(&value);
        choice != nullptr && !choices.empty() &&
        std::find(choices.begin(), choices.end(), *choice) == choices.end()) {
        refuse(parameter.name, *choice, join(choices, ", "));
    }
    for (const double number : std::visit(NumbersIn(), value)) {
        if (!parameter.range.contains(number)) {
            throw InvalidArgument(
                text(parameter.name, " is ", number, "; expected ", parameter.range));
        }
    }
}

} // namespace climg::ops
