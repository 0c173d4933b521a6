#include "core/memory.hpp"
#include "core/text.hpp"

#include <climg/error.hpp>
#include <climg/image.hpp>

#include <cstring>

namespace climg {

std::size_t ImageInfo::bytes() const {
    shape.validate();
    return static_cast<std::size_t>(shape.pixels()) * size_of(type);
}

Image Image::uninitialized(ImageInfo info, Allocator allocator) {
    const std::size_t bytes = info.bytes();
    Image image;
    image.memory_ = allocator ? allocator(bytes) : allocate_pages(bytes);
    if (!image.memory_) {
        throw OutOfMemory(text("the allocator gave no memory for ", format_bytes(bytes)));
    }
    image.info_ = std::move(info);
    image.allocator_ = std::move(allocator);
    return image;
}

Image::Image(ImageInfo info, Allocator allocator)
    : Image(uninitialized(std::move(info), std::move(allocator))) {
    std::memset(memory_.get(), 0, info_.bytes());
}

Image::Image(const Shape& shape, PixelType type, Allocator allocator)
    : Image(ImageInfo{.shape = shape, .type = type}, std::move(allocator)) {}

Image::Image(const ConstImageView& view, Allocator allocator)
    : Image(uninitialized(view.info(), std::move(allocator))) {
    copy(view, *this);
}

Image::Image(const Image& other)
    : Image(other.empty() ? Image() : Image(other.view(), other.allocator_)) {}

Image& Image::operator=(const Image& other) {
    *this = Image(other);
    return *this;
}

void Image::set_info(ImageInfo info) {
    if (info.type != type() || info.bytes() != info_.bytes()) {
        throw InvalidArgument(text("cannot relabel ", shape(), ' ', type(), " pixels as ",
                                   info.shape, ' ', info.type));
    }
    info_ = std::move(info);
}

std::span<std::byte> Image::bytes() {
    return {static_cast<std::byte*>(memory_.get()), empty() ? 0 : info_.bytes()};
}

std::span<const std::byte> Image::bytes() const {
    return {static_cast<const std::byte*>(memory_.get()), empty() ? 0 : info_.bytes()};
}

std::size_t Image::count(PixelType expected) const {
    if (expected != type()) {
        throw InvalidArgument(text("asked for ", expected, " pixels of a ", type(), " image"));
    }
    return bytes().size() / size_of(expected);
}

} // namespace climg
