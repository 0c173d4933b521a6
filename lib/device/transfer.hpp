#pragma once

#include "device/device.hpp"

#include <climg/image.hpp>

#include <functional>

namespace climg::device {

/// The host's side of a copy to or from a dense tile.
template <class View> struct HostPixels {
    ImageInfo tile = {}; ///< Its shape, and the type of the pixels in the buffer.
    /// Fills or takes the block of the tile that starts at `origin`.
    std::function<void(const Position& origin, const View& block)> move = {};
    /// Whether several threads may call `move` at once.
    bool concurrent = false;
    /// Whether `move` should get the whole tile, since smaller blocks would cut across its storage.
    bool in_one_piece = false;
    /// Where the host holds the tile in just the buffer's layout, if it does.
    std::byte* dense = nullptr;
};

using Producer = HostPixels<ImageView>;
using Consumer = HostPixels<ConstImageView>;

/// Moves a whole tile between the host and memory that it can address.
template <class View> void move_directly(const HostPixels<View>& pixels, std::byte* memory);

/// These return when the copy is done. They use at most `budget` bytes of pinned memory.
void upload(Device& device, Lane lane, const Producer& from, const Buffer& to, std::size_t budget);
void download(Device& device, Lane lane, const Buffer& from, const Consumer& to,
              std::size_t budget);

} // namespace climg::device
