#pragma once

#include "device/transfer.hpp"

#include <climg/stream.hpp>

#include <variant>

// The ends of a run: where its pixels come from, and where they go.

namespace climg::engine {

/// A whole, dense image at the start of a buffer.
struct Placed {
    device::SharedBuffer buffer = {};
};

using Input = std::variant<Placed, ConstImageView, Source*>;
using Output = std::variant<Placed, ImageView, Sink*>;

/// Throws InvalidArgument unless a view can take this result.
void check_output(const ImageView& output, const ImageInfo& result);

/// A block cut off at the image's size. Throws InvalidArgument if it is empty.
Shape checked_block(Shape block, const Shape& whole);

/// What a port takes from the budget when its pixels have the type `stored` in tiles.
std::size_t working_memory(const Input& input, const ImageInfo& info, PixelType stored);
std::size_t working_memory(const Output& output, const ImageInfo& info, PixelType stored);

/// Of that, what a source or sink with this block takes because `stored` only stands in for its
/// type.
std::size_t conversion_memory(const ImageInfo& info, PixelType stored, const Shape& block = {});

/// Writes a block to a view, or to a sink of this shape and type.
void write(const Output& output, const ImageInfo& info, const Position& origin,
           const ConstImageView& block);

/// Reads a window of a view or source, which may wrap.
device::Producer producer(const Input& input, const ImageInfo& info, PixelType stored,
                          const Region& window);

/// Writes a region of a view or sink.
device::Consumer consumer(const Output& output, const ImageInfo& info, PixelType stored,
                          const Region& region);

} // namespace climg::engine
