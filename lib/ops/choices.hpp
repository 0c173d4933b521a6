#pragma once

#include "core/axes.hpp"
#include "core/text.hpp"
#include "ops/arguments.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace climg::ops {

/// The names of an enum's values. One list both declares a parameter and reads its argument:
///
///     const Choices<Plane> planes{{"yx", Plane::yx}, {"zx", Plane::zx}};
///     const Parameter parameter = planes.parameter("plane", "The axes that turn", Plane::yx);
///     const Plane plane = planes.get(arguments, "plane");
template <class Enum> class Choices {
public:
    Choices(std::initializer_list<std::pair<std::string, Enum>> named) : named_(named) {}

    /// For values that have names already: axes, and whatever has a to_string().
    template <std::size_t N> explicit Choices(const std::array<Enum, N>& values) {
        for (const Enum value : values) {
            if constexpr (std::same_as<Enum, Axis>) {
                named_.emplace_back(text(letter(value)), value);
            } else {
                named_.emplace_back(text(value), value);
            }
        }
    }

    /// The same, but its parameters also accept these words.
    [[nodiscard]] Choices also(std::vector<std::pair<std::string, Enum>> spellings) && {
        spellings_ = std::move(spellings);
        return std::move(*this);
    }

    [[nodiscard]] Parameter parameter(std::string name, std::string help,
                                      std::optional<Enum> fallback = {}) const {
        Parameter result{std::move(name), Parameter::Kind::choice, std::move(help)};
        for (const auto& [word, value] : named_) {
            result.choices.push_back(word);
            if (value == fallback) {
                result.fallback = word;
            }
            for (const auto& [other, meant] : spellings_) {
                if (meant == value) {
                    result.spellings.emplace(other, word);
                }
            }
        }
        return result;
    }

    /// The value that a word names. Throws InvalidArgument, which calls the word `name`.
    [[nodiscard]] Enum parse(std::string_view word, std::string_view name) const {
        check_value(parameter(std::string(name), ""), std::string(word));
        return std::find_if(named_.begin(), named_.end(),
                            [&](const auto& one) { return one.first == word; })
            ->second;
    }

    /// An argument that is required, or has a default.
    [[nodiscard]] Enum get(const Arguments& arguments, const std::string& name) const {
        return parse(std::get<std::string>(arguments.at(name)), name);
    }

    /// The argument of that name, if it is given.
    [[nodiscard]] std::optional<Enum> find(const Arguments& arguments,
                                           const std::string& name) const {
        return arguments.contains(name) ? std::optional(get(arguments, name)) : std::nullopt;
    }

private:
    std::vector<std::pair<std::string, Enum>> named_;
    std::vector<std::pair<std::string, Enum>> spellings_;
};

} // namespace climg::ops
