#pragma once

#include "common/samples.hpp"
#include "ops/registry.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// The inputs on which an operation is checked.

namespace climg::apps {

enum class Effort {
    small,  ///< Tiny images and few kernels, for emulators and sanitizers.
    normal, ///< Every example of every operation.
    full,   ///< Every example with every pixel type, and larger images.
};

/// "small", "normal" or "full". Throws InvalidArgument.
Effort parse_effort(std::string_view word);

/// One point in the space of an operation's inputs.
struct Case {
    ops::Example example;
    ImageInfo input; ///< The first image. The entry says what the others are.
    bool non_finite = false;
    std::uint64_t seed = 0;
    Pattern pattern = Pattern::balls;
};

/// They depend on nothing but the entry itself and the effort, so a new operation changes no
/// other's.
std::vector<Case> make_cases(const ops::Entry& entry, Effort effort);

/// The entry's first example, on an image of the kind that cameras give.
Case plain_case(const ops::Entry& entry);

/// All that it takes to repeat the case, on one line.
std::string describe(const ops::Entry& entry, const Case& checked);

/// See Trial::in_float.
std::vector<Image> make_inputs(const ops::Entry& entry, const Case& checked, bool in_float);

} // namespace climg::apps
