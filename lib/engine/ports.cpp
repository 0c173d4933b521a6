#include "engine/ports.hpp"

#include "core/grid.hpp"
#include "core/views.hpp"
#include "engine/reach.hpp"

namespace climg::engine {
namespace {

/// Sources and sinks know only their own type, so a stand-in is converted this much at a time.
constexpr std::size_t conversion_bytes = std::size_t{256} << 10;

/// Calls `use(region, pixels)` for each part of a block, with room for it in `type`.
template <class Use> void in_parts(const Shape& block, PixelType type, Use use) {
    const Grid parts =
        contiguous_blocks(block, static_cast<Index>(conversion_bytes / size_of(type)));
    Image room = Image::uninitialized({.shape = parts.block, .type = type});
    for (Index number = 0; number < parts.count(); ++number) {
        const Region part = parts[number];
        use(part, ImageView(room.bytes().data(), {.shape = part.shape, .type = type}));
    }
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
    in_parts(block.shape(), source.info().type, [&](const Region& part, const ImageView& room) {
        source.read(origin + part.origin, room);
        copy_serially(room, block.crop(part));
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
    return stream == nullptr ? 0 : (*stream)->working_memory() + conversion_memory(info, stored);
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

std::size_t conversion_memory(const ImageInfo& info, PixelType stored) {
    return info.type == stored ? 0 : conversion_bytes;
}

std::size_t working_memory(const Input& input, const ImageInfo& info, PixelType stored) {
    return stream_memory(std::get_if<Source*>(&input), info, stored);
}

std::size_t working_memory(const Output& output, const ImageInfo& info, PixelType stored) {
    return stream_memory(std::get_if<Sink*>(&output), info, stored);
}

void write(const Output& output, PixelType type, const Position& origin,
           const ConstImageView& block) {
    if (const auto* view = std::get_if<ImageView>(&output)) {
        copy_serially(block, view->crop({origin, block.shape()}));
        return;
    }
    Sink& sink = *std::get<Sink*>(output);
    if (type == block.type()) {
        sink.write(origin, block);
        return;
    }
    in_parts(block.shape(), type, [&](const Region& part, const ImageView& room) {
        copy_serially(block.crop(part), room);
        sink.write(origin + part.origin, room);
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
            .dense = dense_part(view, stored, window)};
}

device::Consumer consumer(const Output& output, const ImageInfo& info, PixelType stored,
                          const Region& region) {
    const auto move = [&output, type = info.type, region](const Position& at,
                                                          const ConstImageView& block) {
        write(output, type, region.origin + at, block);
    };
    const auto* view = std::get_if<ImageView>(&output);
    return {.tile = {.shape = region.shape, .type = stored},
            .move = move,
            .concurrent = view != nullptr,
            .dense = dense_part(view, stored, region)};
}

} // namespace climg::engine
