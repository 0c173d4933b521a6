#include "engine/ports.hpp"

#include "core/grid.hpp"
#include "core/views.hpp"
#include "engine/reach.hpp"

namespace climg::engine {
namespace {

/// Sources and sinks know only their own type, so a stand-in is converted this much at a time.
constexpr std::size_t conversion_bytes = std::size_t{256} << 10;

/// What is decoded or encoded again for each call that touches it. One pixel if nothing is.
Shape unbroken_block(const Source& source, const ImageInfo& info) {
    return source.cached_bytes() == 0 ? checked_block(source.block(), info.shape) : Shape{};
}

Shape unbroken_block(const Sink& sink, const ImageInfo& info) {
    return checked_block(sink.block(), info.shape);
}

template <class Stream> bool is_best_in_one_piece(Stream* const* stream, const ImageInfo& info) {
    return stream != nullptr && volume_of(unbroken_block(**stream, info)).pixels() > 1;
}

/// Calls `use(origin, room, part)` for each part of some pixels of a stream, with room for it in
/// the stream's own type.
template <class Stream, class View, class Use>
void in_parts(const Stream& stream, const ImageInfo& info, const Position& origin,
              const View& pixels, Use use) {
    const Grid blocks{info.shape, unbroken_block(stream, info)};
    const auto most = static_cast<Index>(conversion_bytes / size_of(info.type));
    const Index largest = std::min(std::max(most, blocks.block.pixels()), pixels.shape().pixels());
    Image room = Image::uninitialized({.shape = {.x = largest}, .type = info.type});
    for_each_batch(blocks, {origin, pixels.shape()}, most, [&](const Region& part) {
        use(part.origin, ImageView(room.bytes().data(), {.shape = part.shape, .type = info.type}),
            pixels.crop({part.origin - origin, part.shape}));
    });
}

void read(const Input& input, const Position& origin, const ImageView& block) {
    if (const auto* view = std::get_if<ConstImageView>(&input)) {
        copy_serially(view->crop({origin, block.shape()}), block);
        return;
    }
    Source& source = *std::get<Source*>(input);
    if (source.info().type == block.type()) {
        source.read(origin, block);
        return;
    }
    in_parts(source, source.info(), origin, block,
             [&](const Position& at, const ImageView& room, const ImageView& part) {
                 source.read(at, room);
                 copy_serially(room, part);
             });
}

/// Where a view holds a window in just the layout of a tile, or null.
template <class View>
std::byte* dense_part(const View* view, PixelType stored, const Region& window) {
    if (view == nullptr || view->type() != stored || pieces(window, view->shape()).size() > 1) {
        return nullptr;
    }
    const ConstImageView part = view->crop(window);
    return is_dense(part) ? const_cast<std::byte*>(part.data()) : nullptr;
}

template <class Stream>
std::size_t stream_memory(Stream* const* stream, const ImageInfo& info, PixelType stored) {
    return stream == nullptr ? 0
                             : (*stream)->working_memory() +
                                   conversion_memory(info, stored, unbroken_block(**stream, info));
}

} // namespace

void check_output(const ImageView& output, const ImageInfo& result) {
    if (output.shape() != result.shape || output.type() != result.type) {
        throw InvalidArgument(text("the output has shape ", output.shape(), " and type ",
                                   output.type(), "; expected ", result.shape, " and ",
                                   result.type));
    }
    if (may_overlap_itself(output)) {
        throw InvalidArgument("the output's strides make its pixels overlap each other");
    }
}

Shape checked_block(Shape block, const Shape& whole) {
    for (const Axis axis : all_axes) {
        if (block[axis] < 1) {
            throw InvalidArgument(text("a source's or sink's block has length ", block[axis],
                                       " along ", letter(axis), "; expected at least 1"));
        }
        block[axis] = std::min(block[axis], whole[axis]);
    }
    return block;
}

std::size_t conversion_memory(const ImageInfo& info, PixelType stored, const Shape& block) {
    const std::size_t least = static_cast<std::size_t>(block.pixels()) * size_of(info.type);
    return info.type == stored ? 0 : std::max(conversion_bytes, least);
}

std::size_t working_memory(const Input& input, const ImageInfo& info, PixelType stored) {
    return stream_memory(std::get_if<Source*>(&input), info, stored);
}

std::size_t working_memory(const Output& output, const ImageInfo& info, PixelType stored) {
    return stream_memory(std::get_if<Sink*>(&output), info, stored);
}

void write(const Output& output, const ImageInfo& info, const Position& origin,
           const ConstImageView& block) {
    if (const auto* view = std::get_if<ImageView>(&output)) {
        copy_serially(block, view->crop({origin, block.shape()}));
        return;
    }
    Sink& sink = *std::get<Sink*>(output);
    if (info.type == block.type()) {
        sink.write(origin, block);
        return;
    }
    in_parts(sink, info, origin, block,
             [&](const Position& at, const ImageView& room, const ConstImageView& part) {
                 copy_serially(part, room);
                 sink.write(at, room);
             });
}

device::Producer producer(const Input& input, const ImageInfo& info, PixelType stored,
                          const Region& window) {
    const auto move = [&input, &whole = info.shape, window](const Position& at,
                                                            const ImageView& block) {
        Region wanted{window.origin + at, block.shape()};
        for (const Axis axis : spatial_axes) {
            wanted.origin[axis] %= whole[axis];
        }
        for (const Region& piece : pieces(wanted, whole)) {
            Region place{.shape = piece.shape};
            for (const Axis axis : spatial_axes) {
                place.origin[axis] = modulo(piece.origin[axis] - wanted.origin[axis], whole[axis]);
            }
            read(input, piece.origin, block.crop(place));
        }
    };
    const auto* view = std::get_if<ConstImageView>(&input);
    return {.tile = {.shape = window.shape, .type = stored},
            .move = move,
            .concurrent = view != nullptr,
            .in_one_piece = is_best_in_one_piece(std::get_if<Source*>(&input), info),
            .dense = dense_part(view, stored, window)};
}

device::Consumer consumer(const Output& output, const ImageInfo& info, PixelType stored,
                          const Region& region) {
    const auto move = [&output, &info, region](const Position& at, const ConstImageView& block) {
        write(output, info, region.origin + at, block);
    };
    const auto* view = std::get_if<ImageView>(&output);
    return {.tile = {.shape = region.shape, .type = stored},
            .move = move,
            .concurrent = view != nullptr,
            .in_one_piece = is_best_in_one_piece(std::get_if<Sink*>(&output), info),
            .dense = dense_part(view, stored, region)};
}

} // namespace climg::engine
