#pragma once

#include <climg/image.hpp>

#include <span>

// How a view lies in memory.

namespace climg {

Strides dense_strides(const Shape& shape, PixelType type);

/// Whether the pixels are packed like an Image's.
bool is_dense(const ConstImageView& view);

/// The bytes from the view's lowest address to its highest.
std::span<const std::byte> address_range(const ConstImageView& view);

bool may_overlap(const ConstImageView& a, const ConstImageView& b);

/// Whether pixels of one view may share bytes, as under a stride of zero.
bool may_overlap_itself(const ConstImageView& view);

/// The first pixel of a row, where rows are counted through t, c, z and y.
Position row_position(const Shape& shape, Index row);

/// copy(), on the calling thread alone.
void copy_serially(const ConstImageView& from, const ImageView& to);

} // namespace climg
