#pragma once

#include "ops/registry.hpp"

#include <climg/image.hpp>
#include <climg/table.hpp>

#include <string>

// Whether a device's result is right, by the accuracy rules of docs/conventions.md.

namespace climg::apps {

struct Verdict {
    bool passed = true;
    double max_error = 0; ///< In pixel values. Infinite where only one side is finite.
    double bound = 0;     ///< The largest error allowed.
    Index wrong_pixels = 0;
    std::string message = {}; ///< One line: "exact", the error and its bound, or the first fault.
};

/// Whether two images have one shape and type, and differ by at most `bound`. NaN equals NaN.
Verdict compare(const ConstImageView& actual, const ConstImageView& expected, double bound = 0);

/// Whether two tables have the same columns and values. NaN equals NaN.
Verdict compare(const Table& actual, const Table& expected);

/// What was run to get a result.
struct Trial {
    const ops::Entry& entry;
    const ops::Arguments& arguments;
    std::vector<ConstImageView> inputs;
    /// The device lacks doubles or was told not to use them. Float64 input must then have been
    /// through round_to_float(), for the device and the CPU path alike.
    bool in_float = false;
};

/// Compares a result with the CPU path's, within the bound that the trial is entitled to.
Verdict verify(const Trial& trial, const ConstImageView& actual, const ConstImageView& expected);
Verdict verify(const Trial& trial, const Table& actual, const Table& expected);

/// Rounds float64 pixels to the nearest float32. Other types stay as they are.
void round_to_float(Image& image);

} // namespace climg::apps
