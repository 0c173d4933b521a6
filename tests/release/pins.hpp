#pragma once

// How a release's program pins the C++ interface. Each pin allows what breaks no caller: another
// overload or default argument, and another member or enumerator at the end.

#include "support/catch.hpp"

#include <climg/climg.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <functional>
#include <string_view>
#include <type_traits>
#include <vector>

/// Pins the type of a call, and makes the call, so that a missing definition fails to link.
#define RETURNS(Type, ...)                                                                         \
    static_assert(std::same_as<decltype(__VA_ARGS__), Type>);                                      \
    static_cast<void>(__VA_ARGS__)

/// The same for a call that cannot succeed here.
#define WOULD_RETURN(Type, ...)                                                                    \
    static_assert(std::same_as<decltype(__VA_ARGS__), Type>);                                      \
    CHECK_THROWS_AS(__VA_ARGS__, climg::Error)

/// For pins::members: `MEMBER(Index, Shape::t, 1, 2)` has the default 1, and can be set to 2.
// NOLINTNEXTLINE(bugprone-macro-parentheses): `&(Shape::t)` is no pointer to a member.
#define MEMBER(Type, name, fallback, other) pins::member<Type>(#name, &name, fallback, other)

namespace pins {

template <auto Actual, auto Expected>
concept constant = std::same_as<decltype(Actual), decltype(Expected)> && Actual == Expected;

template <class Enum, std::same_as<Enum>... Rest>
constexpr bool count_from_zero(Enum first, Rest... rest) {
    int next = 0;
    return std::same_as<std::underlying_type_t<Enum>, int> &&
           std::ranges::all_of(std::array{first, rest...},
                               [&](Enum value) { return static_cast<int>(value) == next++; });
}

/// What an operation makes of a row with one bright pixel.
inline std::vector<float> response(const climg::Operation& operation) {
    const std::array<float, 7> row{0, 0, 0, 9, 0, 0, 0};
    const climg::Image result =
        climg::Context("reference").run(operation, climg::ConstImageView(row.data(), {.x = 7}));
    std::vector<float> values(result.shape().pixels());
    climg::copy(result, climg::ImageView(values.data(), result.shape()));
    return values;
}

/// Something to compare, for the types that have no `==` or one that means something else.
template <class T> auto observe(const T& value) {
    return value;
}
template <class T> auto observe(const climg::PerAxis<T>& value) {
    return value.values();
}
template <class Signature> auto observe(const std::function<Signature>& value) {
    return static_cast<bool>(value);
}
inline auto observe(const climg::Scalar& value) {
    return value.value();
}
inline auto observe(const std::vector<climg::Transform>& value) {
    return value.size();
}
inline auto observe(const climg::Footprint& value) {
    return response(climg::Maximum{.footprint = value});
}
inline auto observe(const climg::Expression& value) {
    return response(value);
}

template <class Struct, class Type> struct Member {
    std::string_view name;
    Type Struct::*pointer;
    Type fallback;
    Type other;

    [[nodiscard]] bool holds(const Struct& object, const Type& value) const {
        return observe(object.*pointer) == observe(value);
    }
};

template <class Type, class Struct>
Member<Struct, Type> member(std::string_view name, Type Struct::*pointer, Type fallback,
                            Type other) {
    return {name, pointer, std::move(fallback), std::move(other)};
}

/// Not a template, because Catch2's macros are slow to instantiate.
inline void check_member(std::string_view name, bool keeps_its_default, bool keeps_its_place) {
    INFO(name);
    CHECK(keeps_its_default);
    CHECK(keeps_its_place);
}

/// Pins an aggregate's first members. A member that is inherited, and so could not be named in a
/// designated initialiser, does not compile.
template <class Struct, class... Types> void members(const Member<Struct, Types>&... all) {
    static_assert(std::is_aggregate_v<Struct> && std::semiregular<Struct>);
    const Struct fresh;
    const Struct given{all.other...};
    (check_member(all.name, all.holds(fresh, all.fallback), all.holds(given, all.other)), ...);

    // Two flags that trade places may still receive the right values.
    const std::array<const void*, sizeof...(all)> addresses{&(given.*all.pointer)...};
    INFO("from " << std::array{all.name...}.front());
    CHECK(std::ranges::is_sorted(addresses));
}

} // namespace pins
