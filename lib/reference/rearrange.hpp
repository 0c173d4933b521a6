#pragma once

#include <climg/image.hpp>

namespace climg::reference {

/// copy(), for a view whose axes may lie in memory in another order than the output's.
void rearrange(const ConstImageView& from, const ImageView& to);

} // namespace climg::reference
