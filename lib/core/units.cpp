#include "core/units.hpp"

#include "core/text.hpp"

#include <climg/error.hpp>

#include <array>

namespace climg {
namespace {

struct UnitFacts {
    double angstroms;
    std::string_view spellings; ///< The first is ours. All are singular and lower-case.
};

/// In the order of Unit.
constexpr std::array<UnitFacts, 8> unit_facts{{
    {0, "pixel px"},
    {1, "angstrom \u00c5 \u212b \u00e5"},
    {1e1, "nm nanometer nanometre"},
    {1e4, "um \u00b5m \u03bcm micron micrometer micrometre"},
    {1e7, "mm millimeter millimetre"},
    {1e8, "cm centimeter centimetre"},
    {1e10, "m meter metre"},
    {2.54e8, "inch in inches"},
}};

const UnitFacts& facts(Unit unit) {
    return unit_facts.at(static_cast<std::size_t>(unit));
}

} // namespace

std::string to_string(Unit unit) {
    return std::string(split(facts(unit).spellings, ' ').front());
}

std::optional<Unit> parse_unit(std::string_view word) {
    const std::string wanted = lowercase(trim(word));
    for (std::size_t i = 0; i < unit_facts.size(); ++i) {
        for (const std::string_view spelling : split(unit_facts[i].spellings, ' ')) {
            if (wanted == spelling || (spelling.size() > 4 && wanted == text(spelling, 's'))) {
                return static_cast<Unit>(i);
            }
        }
    }
    return std::nullopt;
}

double Length::in(Unit other) const {
    if (unit == other) {
        return value;
    }
    if (unit == Unit::pixel || other == Unit::pixel) {
        throw InvalidArgument(
            text("cannot convert ", value, ' ', unit, " to ", other, " without a voxel size"));
    }
    return value * facts(unit).angstroms / facts(other).angstroms;
}

} // namespace climg
