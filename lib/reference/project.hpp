#pragma once

#include <climg/project.hpp>

namespace climg::reference {

/// The output has the input's shape, but length 1 along `axis`. Rows are contiguous. Sums are made
/// in double.
void project(Axis axis, Reduction reduction, const ConstImageView& input, const ImageView& output);

} // namespace climg::reference
