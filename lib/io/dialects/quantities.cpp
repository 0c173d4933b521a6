#include "io/dialects/quantities.hpp"

#include "core/spacing.hpp"
#include "core/units.hpp"

#include <charconv>
#include <cmath>
#include <map>

namespace climg::io {
namespace {

/// How many of the base unit `symbol` a unit is, if it is that with one of SI's prefixes.
std::optional<double> with_prefix(std::string_view unit, char symbol) {
    static const std::map<std::string_view, int> powers{
        {"Y", 24},  {"Z", 21},  {"E", 18},      {"P", 15},      {"T", 12}, {"G", 9},
        {"M", 6},   {"k", 3},   {"h", 2},       {"da", 1},      {"", 0},   {"d", -1},
        {"c", -2},  {"m", -3},  {"\u00b5", -6}, {"\u03bc", -6}, {"u", -6}, {"n", -9},
        {"p", -12}, {"f", -15}, {"a", -18},     {"z", -21},     {"y", -24}};
    const auto power = powers.find(unit.substr(0, unit.size() - 1));
    return unit.ends_with(symbol) && power != powers.end()
               ? std::optional(std::pow(10.0, power->second))
               : std::nullopt;
}

} // namespace

std::optional<Length> length_in(double value, std::string_view unit) {
    constexpr double inch = 0.0254;
    static const std::map<std::string_view, double> others{{"thou", inch / 1000},
                                                           {"pt", inch / 72},
                                                           {"li", inch / 12},
                                                           {"ft", 12 * inch},
                                                           {"yd", 36 * inch},
                                                           {"mi", 63360 * inch},
                                                           {"ua", 149'597'870'700.0},
                                                           {"ly", 9'460'730'472'580'800.0},
                                                           {"pc", 3.085'677'581'491'367e16}};
    if (const auto ours = parse_unit(unit == "reference frame" ? "pixel" : unit);
        ours && unit != "Mm") {
        return Length{value, *ours};
    }
    const auto other = others.find(unit);
    const auto metres = other != others.end() ? other->second : with_prefix(unit, 'm');
    if (!metres) {
        return std::nullopt;
    }
    const Unit nearest = *metres < 1e-9 ? Unit::nm : *metres < 1 ? Unit::mm : Unit::m;
    return Length{tidy(Length{value * *metres, Unit::m}.in(nearest)), nearest};
}

std::optional<double> seconds_in(double value, std::string_view unit) {
    static const std::map<std::string_view, double> others{
        {"usec", 1e-6},        {"\u00b5sec", 1e-6}, {"microsecond", 1e-6}, {"msec", 1e-3},
        {"millisecond", 1e-3}, {"sec", 1},          {"second", 1},         {"min", 60},
        {"minute", 60},        {"h", 3600},         {"hr", 3600},          {"hour", 3600},
        {"d", 86400},          {"day", 86400}};
    if (const auto seconds = with_prefix(unit, 's')) {
        return *seconds == 1 ? value : tidy(value * *seconds);
    }
    const std::string word = lowercase(unit);
    const auto other = others.find(word.substr(0, word.size() - (word.ends_with('s') ? 1 : 0)));
    return other != others.end() ? std::optional(value * other->second) : std::nullopt;
}

std::string to_hex(const std::vector<Colour>& colours) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string words;
    for (const Colour& colour : colours) {
        for (const unsigned part : {colour.red, colour.green, colour.blue}) {
            append_text(words, digits[part / 16], digits[part % 16]);
        }
    }
    return words;
}

std::vector<Colour> from_hex(std::string_view digits) {
    std::vector<Colour> colours;
    for (; !digits.empty(); digits.remove_prefix(6)) {
        std::uint32_t bits = 0;
        if (digits.size() < 6 ||
            std::from_chars(digits.data(), digits.data() + 6, bits, 16).ptr != digits.data() + 6) {
            return {};
        }
        colours.push_back(colour_from(bits));
    }
    return colours;
}

Colour colour_from(std::uint64_t bits) {
    return {static_cast<std::uint8_t>(bits >> 16U), static_cast<std::uint8_t>(bits >> 8U),
            static_cast<std::uint8_t>(bits)};
}

} // namespace climg::io
