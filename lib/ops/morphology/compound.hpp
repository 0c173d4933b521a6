#pragma once

#include "ops/morphology/pass.hpp"

#include <climg/morphology.hpp>

#include <string_view>
#include <vector>

namespace climg::ops {

/// A minimum filter, or a maximum filter over the mirrored footprint.
enum class Part { erosion, dilation };

/// A filter that is made of erosions and dilations. It is data, so that Python's stand-in for SciPy
/// can run the parts one by one where each has a border or a pixel type of its own.
struct Compound {
    MorphologyKind kind = {};
    std::string_view name;    ///< Of its entry in the registry.
    std::vector<Part> result; ///< Applied to the image in turn.
    Difference difference = Difference::none;
    std::vector<Part> other = {}; ///< These give the other side of the difference.
};

inline const std::vector<Compound>& compounds() {
    using enum Part;
    using enum Difference;
    using enum MorphologyKind;
    static const std::vector<Compound> all{
        {opening, "opening", {erosion, dilation}},
        {closing, "closing", {dilation, erosion}},
        {tophat, "tophat", {erosion, dilation}, other_minus_result},
        {bottomhat, "bottomhat", {dilation, erosion}, result_minus_other},
        {gradient, "gradient", {erosion}, other_minus_result, {dilation}}};
    return all;
}

} // namespace climg::ops
